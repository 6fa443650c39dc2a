#include "loops/query/error-blocks.h"

#include "loops/query/error-exits.h"
#include "loops/query/loop-tree.h"

#include <tree-ssa-loop-ivopts.h>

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

tree
find_string (tree *operand, int *, void *)
{
  return TREE_CODE (*operand) == STRING_CST ? *operand : NULL_TREE;
}

/* Whether BB makes a call, and either that is cold or BB has a message.  */
bool
makes_report (basic_block bb)
{
  bool has_call = false, has_message = false;
  for (auto gsi = gsi_start_nondebug_bb (bb); !gsi_end_p (gsi);
       gsi_next_nondebug (&gsi))
    if (gimple *stmt = gsi_stmt (gsi); gimple_vdef (stmt))
      {
        if (is_gimple_call (stmt) && gimple_call_flags (stmt) & ECF_COLD)
          return true;
        has_call |= is_gimple_call (stmt);
        has_message |= walk_gimple_op (stmt, find_string, nullptr) != nullptr;
      }
  return has_call && has_message;
}

/* Whether a loop could run to its end without taking E.  That is not likely if
   the branch picks some of its trips, as `if (i % 10 == 0)' does.  */
bool
may_never_be_taken (edge e)
{
  loop_p loop = e->src->loop_father;
  const auto *test = safe_dyn_cast<gcond *> (last_stmt (e->src));
  if (!test || tests_data (test, loop))
    return false;
  if (gimple_cond_code (test) != EQ_EXPR && gimple_cond_code (test) != NE_EXPR)
    return true;
  tree left = gimple_cond_lhs (test);
  return expr_invariant_in_loop_p (loop, gimple_cond_rhs (test))
         && (expr_invariant_in_loop_p (loop, left)
             || TREE_CODE (TREE_TYPE (left)) == BOOLEAN_TYPE
             || gimple_assign_load_p (SSA_NAME_DEF_STMT (left)));
}

std::set<basic_block>
blocks_under (basic_block top)
{
  const auto_vec<basic_block> below
      = get_all_dominated_blocks (CDI_DOMINATORS, top);
  return { below.begin (), below.end () };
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
  std::set<basic_block> arm = blocks_under (top);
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

/* The one edge by which ARM rejoins LOOP, if that still has a way round without
   ARM and the arms in OTHERS.  Otherwise null.  */
edge
way_back (const std::set<basic_block> &arm, const std::set<basic_block> &others,
          loop_p loop)
{
  std::vector<edge> exits;
  for (basic_block bb : arm)
    {
      if (bb->loop_father != loop || bb == loop->header || bb == loop->latch
          || EDGE_COUNT (bb->succs) == 0)
        return nullptr;
      for (edge e : bb->preds)
        if (e->flags & EDGE_COMPLEX
            || (arm.count (e->src) == 0
                && (e->src->loop_father != loop || !has_way_past (e, arm)
                    || !has_way_past (e, others))))
          return nullptr;
      std::copy_if (bb->succs->begin (), bb->succs->end (),
                    std::back_inserter (exits),
                    [&] (edge e) { return arm.count (e->dest) == 0; });
    }
  return exits.size () == 1 && !(exits[0]->flags & EDGE_COMPLEX)
                 && exits[0]->dest->loop_father == loop
             ? exits[0]
             : nullptr;
}

/* The arm of LOOP around BB, if that is one that may be left out.  Reports are
   not looked for round a whole nest, which can be taken without its loop.  */
std::set<basic_block>
suspect_arm (basic_block bb, loop_p loop)
{
  if (dominated_by_p (CDI_DOMINATORS, loop->latch, bb))
    return {};
  if (loop->inner && calls_realloc (bb))
    return arm_around (bb, loop);
  if (nest_height (loop) <= 2 && makes_report (bb)
      && std::all_of (bb->preds->begin (), bb->preds->end (),
                      may_never_be_taken))
    return blocks_under (bb);
  return {};
}

} // namespace

std::set<basic_block>
error_blocks (loop_p loop)
{
  std::set<basic_block> result;
  if (loop_depth (loop) == 0)
    return result;
  std::vector<basic_block> joins;
  for (basic_block bb : blocks_of (loop))
    if (bb->loop_father == loop && result.count (bb) == 0)
      {
        std::set<basic_block> arm = suspect_arm (bb, loop);
        if (edge back = way_back (arm, result, loop))
          {
            joins.push_back (back->dest);
            result.merge (arm);
          }
      }
  /* Arms may share a tail.  Each PHI where they rejoin the loop must have just
     one argument that counts.  */
  auto live_ways_in = [&] (basic_block bb) {
    return std::count_if (bb->preds->begin (), bb->preds->end (),
                          [&] (edge e) { return result.count (e->src) == 0; });
  };
  for (size_t i = 0; i < joins.size (); i++)
    if (basic_block bb = joins[i]; live_ways_in (bb) == 0 && single_succ_p (bb)
                                   && single_succ (bb)->loop_father == loop
                                   && result.insert (bb).second)
      joins.push_back (single_succ (bb));
  for (basic_block bb : joins)
    if (result.count (bb) == 0 && live_ways_in (bb) != 1)
      return {};
  return result;
}

bool
may_reallocate (loop_p loop)
{
  const std::set<basic_block> arms = error_blocks (loop);
  bool found = std::any_of (arms.begin (), arms.end (), calls_realloc);
  for (loop_p inner = loop->inner; inner && !found; inner = inner->next)
    found = may_reallocate (inner);
  return found;
}

} // namespace peepx::loops
