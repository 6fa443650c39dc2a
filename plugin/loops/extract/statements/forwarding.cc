#include "loops/extract/statements/forwarding.h"

#include "loops/extract/statements/pieces.h"

namespace peepx::loops::modelling
{

namespace
{

/* READER, with the expression of WRITER in place of the temporary that it sets,
   where both run.  */
draft
with_value_of (const draft &writer, const draft &reader)
{
  draft result = reader;
  result.where.runs.domain = isl_set_coalesce (isl_set_intersect (
      reader.where.runs.domain.copy (), writer.where.runs.domain.copy ()));
  result.nodes = writer.nodes;
  result.reads = writer.reads;
  result.reads.insert (result.reads.end (), reader.reads.begin (),
                       reader.reads.end ());
  std::vector<unsigned> moved;
  for (draft_node step : reader.nodes)
    {
      const bool is_read = step.kind == node_kind::read;
      if (is_read && reader.reads[step.index].array == writer.write.array)
        {
          moved.push_back (writer.value);
          continue;
        }
      step.index += is_read ? writer.reads.size () : 0;
      for (unsigned &operand : step.operands)
        operand = moved[operand];
      moved.push_back (result.nodes.size ());
      result.nodes.push_back (std::move (step));
    }
  result.value = moved[reader.value];
  if (reader.guard)
    result.guard = moved[*reader.guard];
  result.merge_reads ();
  return result;
}

/* Whether A and B store one constant or invariant.  */
bool
store_the_same (const draft &a, const draft &b)
{
  return a.nodes.size () == 1 && b.nodes.size () == 1 && a.nodes[0].value
         && a.nodes[0].kind != node_kind::call
         && a.nodes[0].value == b.nodes[0].value;
}

class forwarder : analysis
{
public:
  forwarder (context &shared, draft_model &model)
      : analysis (shared), m_arrays (model.arrays), m_all (model.statements)
  {
  }

  void forward (unsigned temporary);

private:
  std::vector<draft> cases_of (unsigned temporary) const;
  bool can_forward (unsigned temporary, const std::vector<draft> &cases) const;

  const std::vector<draft_array> &m_arrays;
  std::vector<draft> &m_all;
};

/* The statements that set TEMPORARY, with those of one value made one.  */
std::vector<draft>
forwarder::cases_of (unsigned temporary) const
{
  std::vector<draft> result;
  for (const draft &each : m_all)
    if (each.write.array == temporary)
      {
        const auto same = std::find_if (
            result.begin (), result.end (), [&] (const draft &old) {
              return store_the_same (old, each) && !old.guard && !each.guard
                     && old.where.loop == each.where.loop;
            });
        if (same == result.end ())
          result.push_back (each);
        else
          same->where.runs.domain = isl_set_coalesce (
              isl_set_union (same->where.runs.domain.release (),
                             each.where.runs.domain.copy ()));
      }
  return result;
}

/* Exactly one of CASES must come before each read, in the same iteration of the
   same loop, and nothing between them may change what it reads.  */
bool
forwarder::can_forward (unsigned temporary,
                        const std::vector<draft> &cases) const
{
  loop_p loop = cases[0].where.loop;
  isl::set covered
      = isl_set_empty (isl_set_get_space (cases[0].where.runs.domain.get ()));
  for (const draft &each : cases)
    {
      const isl::set &domain = each.where.runs.domain;
      if (each.where.loop != loop || each.guard || each.sets_errno ()
          || each.reads_array (temporary)
          || isl_set_is_disjoint (covered.get (), domain.get ())
                 != isl_bool_true)
        return false;
      covered = isl_set_union (covered.release (), domain.copy ());
    }

  bool is_set = false, is_read = false, is_stale = false;
  for (const draft &each : m_all)
    {
      if (each.reads_array (temporary)
          && (is_stale || each.where.loop != loop || !is_set
              || !isl::is_subset (each.where.runs.domain, covered)))
        return false;
      if (each.write.array == temporary && is_read)
        return false;
      is_read |= each.reads_array (temporary);
      is_set |= each.write.array == temporary;
      is_stale |= is_set
                  && std::any_of (cases.begin (), cases.end (),
                                  [&] (const draft &one) {
                                    return one.reads_array (each.write.array);
                                  });
    }
  return m_arrays[temporary].rank == m_graph.depth (loop);
}

/* Changes nothing if a statement of the source would get too many copies.  */
void
forwarder::forward (unsigned temporary)
{
  const std::vector<draft> cases = cases_of (temporary);
  if (cases.size () < 2 || !can_forward (temporary, cases))
    return;
  std::vector<draft> result;
  std::vector<isl::set> too_small;
  std::map<unsigned, size_t> copies;
  for (const draft &each : m_all)
    if (each.reads_array (temporary))
      for (const draft &one : cases)
        {
          draft copy = with_value_of (one, each);
          const isl::set &domain = copy.where.runs.domain;
          if (isl::is_empty (domain))
            continue;
          if (needs_tiny_size (domain, each.where.runs.domain))
            too_small.push_back (domain);
          else if (++copies[each.where.order] > max_pieces)
            return;
          else
            result.push_back (std::move (copy));
        }
    else if (each.write.array != temporary)
      result.push_back (each);
  for (const isl::set &each : too_small)
    m_assumptions.exclude (each);
  m_all = std::move (result);
}

} // namespace

void
forward_pieces (context &shared, draft_model &model)
{
  forwarder worker (shared, model);
  for (unsigned i = 0; i < model.arrays.size (); i++)
    if (model.arrays[i].kind == storage::temporary)
      worker.forward (i);
}

} // namespace peepx::loops::modelling
