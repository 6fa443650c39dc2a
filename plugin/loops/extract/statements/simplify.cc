#include "loops/extract/statements/simplify.h"

#include "loops/extract/statements/forwarding.h"

namespace peepx::loops::modelling
{

namespace
{

class simplifier : analysis
{
public:
  simplifier (context &shared, draft_model &model)
      : analysis (shared), m_arrays (model.arrays), m_all (model.statements)
  {
  }

  void drop_idle_statements ();
  void move_into_cell (unsigned temporary);
  void keep_read_values (draft &writer) const;
  void keep_last_write (draft &writer) const;

private:
  bool is_temporary (unsigned array) const
  {
    return m_arrays[array].kind == storage::temporary;
  }
  unsigned depth (const draft &each) const
  {
    return m_graph.depth (each.where.loop);
  }
  unsigned common_depth (const draft &a, const draft &b) const
  {
    return m_graph.depth (find_common_loop (a.where.loop, b.where.loop));
  }
  bool is_idle (const draft &each) const;
  bool can_live_in (unsigned temporary, const std::vector<size_t> &users,
                    size_t consumer) const;
  bool is_cell_free (const std::vector<size_t> &users, size_t consumer) const;

  const std::vector<draft_array> &m_arrays;
  std::vector<draft> &m_all;
};

/* Whether EACH copies a cell to itself, or sets a temporary that nothing
   reads.  */
bool
simplifier::is_idle (const draft &each) const
{
  const cell *source = each.copied_cell ();
  if (source && source->is_same (each.write))
    return true;
  return is_temporary (each.write.array) && !each.sets_errno ()
         && std::none_of (m_all.begin (), m_all.end (),
                          [&] (const draft &other) {
                            return other.reads_array (each.write.array);
                          });
}

/* Goes backward, so that a statement that only fed an idle one is dropped
   too.  */
void
simplifier::drop_idle_statements ()
{
  for (size_t i = m_all.size (); i-- > 0;)
    if (is_idle (m_all[i]))
      m_all.erase (m_all.begin () + i);
}

/* Whether nothing minds what the cell that CONSUMER writes holds while USERS
   run.  */
bool
simplifier::is_cell_free (const std::vector<size_t> &users,
                          size_t consumer) const
{
  const draft &store = m_all[consumer];
  const draft &first = m_all[users.front ()];
  const draft &last = m_all[users.back ()];
  const unsigned rank = depth (store);
  for (size_t i = 0; i < m_all.size (); i++)
    {
      const draft &other = m_all[i];
      /* A statement that is wholly before or after the users, in each iteration
         that the temporary lives for, cannot see the difference.  */
      if ((i < users.front () && common_depth (other, first) <= rank)
          || (i > users.back () && common_depth (other, last) <= rank))
        continue;
      auto touches = [&] (const cell &place) {
        return may_coincide (place, other.where.runs.domain, store.write,
                             store.where.runs.domain, rank);
      };
      /* The sum may start from the cell, and end by being read from it.  */
      const bool may_read
          = i > consumer || (i == users.front () && depth (first) == rank);
      if ((i != consumer && touches (other.write))
          || (!may_read
              && std::any_of (other.reads.begin (), other.reads.end (),
                              touches)))
        return false;
    }
  return true;
}

/* Whether TEMPORARY, which the statements USERS touch, can live in the cell
   that CONSUMER goes on to overwrite.  The store must be sure to happen
   wherever the temporary is used, or the new code would write a cell that the
   source leaves alone.  */
bool
simplifier::can_live_in (unsigned temporary, const std::vector<size_t> &users,
                         size_t consumer) const
{
  const draft &store = m_all[consumer];
  const unsigned rank = m_arrays[temporary].rank;
  if (is_temporary (store.write.array) || store.guard || depth (store) != rank
      || !types_compatible_p (m_arrays[temporary].element_type,
                              m_arrays[store.write.array].element_type))
    return false;
  /* A later user may still read the temporary, but only if the cell is then a
     plain copy of it.  */
  const cell *copied = store.copied_cell ();
  for (const size_t i : users)
    {
      if (i > consumer
          && (!copied || copied->array != temporary
              || m_all[i].write.array == temporary))
        return false;
      if (!isl::is_subset (outer_iterations (m_all[i].where.runs.domain, rank),
                           store.where.runs.domain))
        return false;
    }
  return is_cell_free (users, consumer);
}

/* Replaces TEMPORARY by the first cell that it can live in, if there is
   one.  */
void
simplifier::move_into_cell (unsigned temporary)
{
  std::vector<size_t> users;
  for (size_t i = 0; i < m_all.size (); i++)
    if (m_all[i].write.array == temporary || m_all[i].reads_array (temporary))
      users.push_back (i);
  const auto consumer
      = std::find_if (users.begin (), users.end (), [&] (size_t i) {
          return can_live_in (temporary, users, i);
        });
  /* What lives for one iteration is as well off in a register, where a guard
     is a selection and not a masked store.  */
  auto is_deeper
      = [&] (size_t i) { return depth (m_all[i]) > m_arrays[temporary].rank; };
  auto is_guarded = [&] (size_t i) { return m_all[i].guard.has_value (); };
  if (consumer == users.end ()
      || (std::none_of (users.begin (), users.end (), is_deeper)
          && std::any_of (users.begin (), users.end (), is_guarded)))
    return;

  const cell home = m_all[*consumer].write;
  for (const size_t i : users)
    {
      draft &each = m_all[i];
      if (each.write.array == temporary)
        each.write = home.at_depth (depth (each));
      for (cell &read : each.reads)
        if (read.array == temporary)
          read = home.at_depth (depth (each));
      each.merge_reads ();
    }
  drop_idle_statements ();
}

/* Narrows the domain of WRITER, if it sets a temporary that lives for one
   iteration of its own loop, to the iterations that read it.  A value that is
   kept in a loop header would otherwise be set once more than it is used.  */
void
simplifier::keep_read_values (draft &writer) const
{
  const unsigned rank = m_arrays[writer.write.array].rank;
  if (!is_temporary (writer.write.array) || rank == 0 || depth (writer) != rank
      || writer.where.block != writer.where.loop->header
      || writer.sets_errno ())
    return;
  const isl::set &body = m_domains.model_of (writer.where.loop).body;
  for (const draft &other : m_all)
    if (other.reads_array (writer.write.array)
        && (depth (other) < rank
            || !isl::is_subset (
                outer_iterations (other.where.runs.domain, rank), body)))
      return;
  writer.where.runs.domain = isl_set_coalesce (
      isl_set_intersect (writer.where.runs.domain.release (), body.copy ()));
}

/* Narrows the domain of WRITER to the last of the writes that no read comes
   between.  A counter that is used after its loop is set on every trip and read
   on none; the writes would tie the trips together.  */
void
simplifier::keep_last_write (draft &writer) const
{
  if (!is_temporary (writer.write.array) || writer.guard
      || writer.sets_errno ())
    return;
  unsigned shared = m_arrays[writer.write.array].rank;
  for (const draft &other : m_all)
    if (other.reads_array (writer.write.array))
      shared = std::max (shared, common_depth (writer, other));
  const unsigned all = depth (writer);
  if (shared >= all)
    return;

  /* The last point is the lexicographic maximum once the loops that count down
     have been mirrored.  */
  isl_set *domain = writer.where.runs.domain.release ();
  isl::multi_aff in_time_order = isl_multi_aff_identity (
      isl_space_map_from_set (isl_set_get_space (domain)));
  for (loop_p loop = writer.where.loop; m_graph.depth (loop) > shared;
       loop = loop_outer (loop))
    if (m_domains.model_of (loop).direction < 0)
      {
        const int position = m_graph.depth (loop) - 1;
        isl_aff *reversed = isl_aff_neg (
            isl_multi_aff_get_aff (in_time_order.get (), position));
        in_time_order = isl_multi_aff_set_aff (in_time_order.release (),
                                               position, reversed);
      }
  isl_map *inner
      = isl_map_move_dims (isl_map_from_range (isl_set_preimage_multi_aff (
                               domain, in_time_order.copy ())),
                           isl_dim_in, 0, isl_dim_out, 0, shared);
  writer.where.runs.domain = isl_set_coalesce (isl_set_preimage_multi_aff (
      isl_set_flatten (isl_map_wrap (isl_map_lexmax (inner))),
      in_time_order.copy ()));
}

} // namespace

void
simplify (context &shared, draft_model &model)
{
  auto never_runs = [&shared] (const draft &each) {
    return isl::is_empty (isl_set_intersect_params (
        each.where.runs.domain.copy (), shared.facts.ranges.copy ()));
  };
  std::vector<draft> &all = model.statements;
  all.erase (std::remove_if (all.begin (), all.end (), never_runs), all.end ());

  simplifier worker (shared, model);
  worker.drop_idle_statements ();
  for (draft &each : all)
    worker.keep_read_values (each);
  forward_pieces (shared, model);
  for (draft &each : all)
    worker.keep_last_write (each);
  /* Later temporaries feed the stores, and once in a cell they are stores.  */
  for (int round = 0; round < 2; round++)
    for (unsigned i = 0; i < model.arrays.size (); i++)
      if (model.arrays[i].kind == storage::temporary)
        worker.move_into_cell (i);
}

} // namespace peepx::loops::modelling
