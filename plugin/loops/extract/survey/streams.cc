#include "loops/extract/survey/streams.h"

#include "loops/query/loop-tree.h"

namespace peepx::loops::modelling
{

namespace
{

/* With more, GCC may find too many pairs to test for overlap.  */
constexpr size_t max_accesses = 5;

/* Whether GRAPH is a chain of loops with no branch but their exits, no call,
   and no value that goes round a loop but one counter.  */
bool
is_plain_chain (const region_graph &graph)
{
  unsigned tests = 0, carried = 0;
  for (basic_block bb : graph.blocks ())
    {
      for (auto gsi = gsi_start_phis (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        carried += !virtual_operand_p (gimple_phi_result (gsi.phi ()))
                   && gimple_phi_num_args (gsi.phi ()) > 1;
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (is_gimple_call (gsi_stmt (gsi)))
          return false;
      tests += EDGE_COUNT (bb->succs) > 1;
    }
  const unsigned height = nest_height (graph.scope ().nests[0]);
  return tests == height && carried == height;
}

/* The distances in bytes from the base of ONE; nothing if that is unknown.  */
std::optional<polynomial>
offset_of (const sketch &whole, const sketch::access &one)
{
  const auto base = whole.base_of (one);
  if (!base)
    return std::nullopt;
  return one.address - polynomial::of (*base);
}

} // namespace

bool
is_plain_stream (const region_graph &graph, const sketch &whole)
{
  const std::vector<sketch::access> &all = whole.accesses ();
  const unsigned height = nest_height (graph.scope ().nests[0]);
  if (height < 2 || !whole.tests ().empty () || !is_plain_chain (graph))
    return false;
  size_t moving = 0;
  for (const sketch::access &each : all)
    {
      auto varies = [&] (symbol_id id) { return whole[id].loop != nullptr; };
      auto is_opaque = [&] (symbol_id id) {
        return varies (id) && !whole[id].is_iterator;
      };
      if (!each.is_store () && !each.address.mentions (varies))
        continue;
      const std::map<symbol_id, polynomial> steps = whole.steps (each.address);
      if (++moving > max_accesses || steps.size () != height
          || each.address.mentions (is_opaque))
        return false;
      /* Rows of a known length may be so short that another loop is better.  */
      for (const auto &[iterator, step] : steps)
        if (whole[iterator].loop->inner ? step.degree () == 0
                                        : !(step == each.bytes))
          return false;
      for (const sketch::access &other : all)
        if (whole.base_of (other) == whole.base_of (each)
            && !(other.address == each.address))
          return false;
    }
  return true;
}

std::optional<pointer_pair>
in_place_pointers (const region_graph &graph, const sketch &whole)
{
  const std::vector<sketch::access> &all = whole.accesses ();
  const auto store = std::find_if (
      all.begin (), all.end (), [] (auto &each) { return each.is_store (); });
  const auto offset
      = store == all.end () ? std::nullopt : offset_of (whole, *store);
  if (!offset)
    return std::nullopt;
  const symbol_id output = *whole.base_of (*store);
  std::set<symbol_id> alike, unlike;
  for (const sketch::access &each : all)
    {
      const auto base = whole.base_of (each);
      if (!base || each.is_store () != (base == output))
        return std::nullopt;
      if (!each.is_store ())
        (offset_of (whole, each) == offset ? alike : unlike).insert (*base);
    }
  if (alike.size () != 1 || unlike.count (*alike.begin ()) != 0)
    return std::nullopt;
  const pointer_pair found{ whole[*alike.begin ()].names[0],
                            whole[output].names[0] };
  for (tree pointer : { found.input, found.output })
    if (TREE_CODE (pointer) != SSA_NAME || graph.is_defined_inside (pointer)
        || SSA_NAME_OCCURS_IN_ABNORMAL_PHI (pointer))
      return std::nullopt;
  return found;
}

} // namespace peepx::loops::modelling
