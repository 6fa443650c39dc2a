/* Templates and macros leave loops of one trip.  GCC has found that the counter
   can only become 1, so it no longer looks like a counter:

     for (i = 0; i < 1; i = 1)              for (j...)
       for (j...)                             c[0][j] += ...;
         c[i][j] += ...;

   GCC removes such a loop too, but only after this pass.  */

#include "loops/canonicalize/rewrites.h"
#include "loops/query/loop-tree.h"
#include "loops/query/validity.h"

namespace peepx::loops
{
namespace
{

/* Whether the header of a loop takes EXIT when it is reached by ARRIVAL.
   Nothing if that is not known.  */
std::optional<bool>
leaves_after (edge arrival, edge exit)
{
  const auto *test = as_a<gcond *> (last_stmt (exit->src));
  tree counter = gimple_cond_lhs (test);
  if (TREE_CODE (counter) != SSA_NAME)
    return std::nullopt;
  const auto *phi = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (counter));
  if (!phi || gimple_bb (phi) != exit->src)
    return std::nullopt;
  tree value = PHI_ARG_DEF_FROM_EDGE (phi, arrival);
  if (TREE_CODE (value) != INTEGER_CST
      || TREE_CODE (gimple_cond_rhs (test)) != INTEGER_CST)
    return std::nullopt;
  return integer_onep (fold_binary (gimple_cond_code (test), boolean_type_node,
                                    value, gimple_cond_rhs (test)))
         == ((exit->flags & EDGE_TRUE_VALUE) != 0);
}

/* LOOP must be valid.  */
bool
has_single_trip (loop_p loop)
{
  edge exit = exit_of (loop);
  return exit->src == loop->header
         && leaves_after (loop_preheader_edge (loop), exit) == false
         && leaves_after (loop_latch_edge (loop), exit) == true
         && can_duplicate_loop_p (loop);
}

/* Puts a copy of the trip before LOOP, which then never runs.  Returns
   whether that could be done.  */
bool
peel_trip (loop_p loop)
{
  edge exit = exit_of (loop);
  auto_sbitmap never_leaves (2);
  bitmap_clear (never_leaves);
  bitmap_set_bit (never_leaves, 1);
  auto_vec<edge> dead;
  initialize_original_copy_tables ();
  const bool is_peeled = gimple_duplicate_loop_body_to_header_edge (
      loop, loop_preheader_edge (loop), 1, never_leaves, exit, &dead,
      DLTHE_FLAG_UPDATE_FREQ | DLTHE_FLAG_COMPLETTE_PEEL);
  free_original_copy_tables ();
  if (!is_peeled)
    return false;
  update_ssa (TODO_update_ssa);
  dead.safe_push (other_edge (exit));
  std::for_each (dead.begin (), dead.end (), never_take);
  return true;
}

/* Peels the innermost of such loops inside OUTER, and returns whether there was
   one.  A loop round those waits until they are gone, or it would copy them
   too, and each level would double the code.  */
bool
peel_inside (loop_p outer, loop_validator &validator, rewrite_log &log)
{
  std::vector<loop_p> siblings;
  for (loop_p loop = outer->inner; loop; loop = loop->next)
    siblings.push_back (loop);
  bool has_peeled = false;
  for (loop_p loop : siblings)
    has_peeled |= peel_inside (loop, validator, log)
                  || (is_in_nest (loop) && !validator.refusal_of (loop)
                      && has_single_trip (loop)
                      && log.claim (loop_location (loop)) && peel_trip (loop));
  return has_peeled;
}

} // namespace

void
peel_single_trips (rewrite_log &log)
{
  for (loop_validator validator;
       peel_inside (current_loops->tree_root, validator, log); validator = {})
    remove_dead_edges ();
}

} // namespace peepx::loops
