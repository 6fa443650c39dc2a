#include "loops/query/error-blocks.h"

#include "loops/query/loop-tree.h"

namespace peepx::loops
{
namespace
{

/* Whether BB calls realloc.  The arguments are not looked at: gfortran declares
   them in the wrong order.  */
bool
calls_realloc (basic_block bb)
{
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    if (is_gimple_call (gsi_stmt (gsi)))
      if (tree callee = gimple_call_fndecl (gsi_stmt (gsi));
          callee && fndecl_built_in_p (callee, BUILT_IN_REALLOC))
        return true;
  return false;
}

/* The largest part of LOOP around BB that a trip may pass by: all that is
   dominated by the outermost block that leads to BB yet does not dominate the
   latch.  */
std::set<basic_block>
arm_around (basic_block bb, loop_p loop)
{
  basic_block top = nullptr;
  for (; !dominated_by_p (CDI_DOMINATORS, loop->latch, bb);
       bb = get_immediate_dominator (CDI_DOMINATORS, bb))
    top = bb;
  if (!top)
    return {};
  const auto_vec<basic_block> below
      = get_all_dominated_blocks (CDI_DOMINATORS, top);
  std::set<basic_block> arm (below.begin (), below.end ());
  for (edge e : top->preds)
    if (single_succ_p (e->src))
      arm.insert (e->src);
  return arm;
}

/* Whether E is one way of a branch whose other way avoids ARM, and stays in the
   loop.  */
bool
has_way_past (edge e, const std::set<basic_block> &arm)
{
  if (!(e->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)))
    return false;
  edge other = other_edge (e);
  return arm.count (other->dest) == 0
         && !loop_exit_edge_p (e->src->loop_father, other);
}

/* Whether LOOP still has a way round without ARM and the arms in OTHERS.  */
bool
can_be_left_out (const std::set<basic_block> &arm,
                 const std::set<basic_block> &others, loop_p loop)
{
  std::vector<edge> exits;
  for (basic_block bb : arm)
    {
      if (bb->loop_father != loop || bb == loop->header || bb == loop->latch
          || EDGE_COUNT (bb->succs) == 0)
        return false;
      for (edge e : bb->preds)
        if (e->flags & EDGE_COMPLEX
            || (arm.count (e->src) == 0
                && (e->src->loop_father != loop || !has_way_past (e, arm)
                    || !has_way_past (e, others))))
          return false;
      std::copy_if (bb->succs->begin (), bb->succs->end (),
                    std::back_inserter (exits),
                    [&] (edge e) { return arm.count (e->dest) == 0; });
    }
  /* The arm must rejoin the main path in one place, so that each PHI there has
     just one argument that counts.  */
  return exits.size () == 1 && !(exits[0]->flags & EDGE_COMPLEX)
         && exits[0]->dest->loop_father == loop
         && dominated_by_p (CDI_DOMINATORS, loop->latch, exits[0]->dest)
         && EDGE_COUNT (exits[0]->dest->preds) == 2;
}

} // namespace

std::set<basic_block>
error_blocks (loop_p loop)
{
  std::set<basic_block> result;
  if (!loop->inner || loop_depth (loop) == 0)
    return result;
  for (basic_block bb : blocks_of (loop))
    if (bb->loop_father == loop && calls_realloc (bb))
      if (std::set<basic_block> arm = arm_around (bb, loop);
          can_be_left_out (arm, result, loop))
        result.merge (arm);
  return result;
}

} // namespace peepx::loops
