#include "loops/canonicalize/collapsed-shape.h"

#include "loops/query/statements.h"

namespace peepx::loops
{
namespace
{

/* The block that defines VALUE, or null for a constant or an argument.  */
basic_block
home_of (tree value)
{
  return TREE_CODE (value) == SSA_NAME ? gimple_bb (SSA_NAME_DEF_STMT (value))
                                       : nullptr;
}

bool
is_fixed_in (loop_p loop, tree value)
{
  return !home_of (value) || !flow_bb_inside_loop_p (loop, home_of (value));
}

/* BOUND in terms of values from before LOOP, or null.  Newer GCCs add a
   constant to the column's bound on each trip; here that wraps, as it may be
   worked out where the loop would not.  */
tree
fixed_form (loop_p loop, tree bound)
{
  if (is_fixed_in (loop, bound))
    return bound;
  auto *sum = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (bound));
  tree type = TREE_TYPE (bound);
  if (!sum || gimple_assign_rhs_code (sum) != PLUS_EXPR
      || TREE_CODE (type) != INTEGER_TYPE || TYPE_OVERFLOW_TRAPS (type)
      || !is_fixed_in (loop, gimple_assign_rhs1 (sum))
      || !is_fixed_in (loop, gimple_assign_rhs2 (sum)))
    return NULL_TREE;
  tree modular = unsigned_type_for (type);
  return fold_convert (
      type, fold_build2 (PLUS_EXPR, modular,
                         fold_convert (modular, gimple_assign_rhs1 (sum)),
                         fold_convert (modular, gimple_assign_rhs2 (sum))));
}

/* PHI as a counter, if NEXT is one more than it.  */
std::optional<unit_counter>
as_unit_counter (gphi *phi, tree next)
{
  tree type = TREE_TYPE (next);
  auto *step = home_of (next) ? dyn_cast<gassign *> (SSA_NAME_DEF_STMT (next))
                              : nullptr;
  if (!step || TREE_CODE (type) != INTEGER_TYPE || TYPE_PRECISION (type) > 64
      || TYPE_OVERFLOW_TRAPS (type)
      || gimple_assign_rhs_code (step) != PLUS_EXPR
      || gimple_assign_rhs1 (step) != gimple_phi_result (phi)
      || !integer_onep (gimple_assign_rhs2 (step)))
    return std::nullopt;
  return unit_counter{ phi, step };
}

/* The limit that COUNTER is within when LOOP takes the edge ON.  */
std::optional<counter_limit>
limit_of (const unit_counter &counter, edge on, loop_p loop)
{
  auto *test = safe_dyn_cast<gcond *> (last_stmt (on->src));
  if (!test)
    return std::nullopt;
  tree_code code = gimple_cond_code (test);
  tree tested = gimple_cond_lhs (test), bound = gimple_cond_rhs (test);
  /* Put the counter on the left, and make the test the one that holds on
     ON.  */
  if (fixed_form (loop, tested))
    {
      std::swap (tested, bound);
      code = swap_tree_comparison (code);
    }
  if (on->flags & EDGE_FALSE_VALUE)
    code = invert_tree_comparison (code, false);
  bound = fixed_form (loop, bound);
  if ((tested != counter.now () && tested != counter.next ()) || !bound
      || (code != LT_EXPR && code != LE_EXPR && code != NE_EXPR))
    return std::nullopt;
  return counter_limit{ code, bound, tested == counter.next () };
}

/* The edge by which a branch leads to E, perhaps through one more block.  */
edge
branch_to (edge e)
{
  return single_succ_p (e->src) && single_pred_p (e->src)
             ? single_pred_edge (e->src)
             : e;
}

bool
is_in_tail (const collapsed_loop &shape, basic_block bb)
{
  return std::count (shape.tail.begin (), shape.tail.end (), bb) != 0;
}

/* Finds the column and the row of SHAPE, given that the latch is entered by
   WRAPS at the end of a row and by STAYS elsewhere.  */
bool
find_column_and_row (collapsed_loop &shape, edge stays, edge wraps)
{
  loop_p loop = shape.loop;
  std::optional<unit_counter> column, row;
  for (auto gsi = gsi_start_phis (loop->header); !gsi_end_p (gsi);
       gsi_next (&gsi))
    {
      gphi *phi = gsi.phi ();
      tree next = value_on_next_trip (phi);
      if (!is_in_tail (shape, home_of (next)))
        continue;
      auto *choice = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (next));
      if (!choice || gimple_bb (choice) != loop->latch)
        return false;
      /* Within a row, the row keeps its value and the column steps.  At the end
         of one, the row steps and the column goes back to a fixed value.  */
      tree within = PHI_ARG_DEF_FROM_EDGE (choice, stays);
      tree beyond = PHI_ARG_DEF_FROM_EDGE (choice, wraps);
      const bool is_row = within == gimple_phi_result (phi);
      std::optional<unit_counter> &found = is_row ? row : column;
      if (found || !(found = as_unit_counter (phi, is_row ? beyond : within))
          || (!is_row && !is_fixed_in (loop, beyond)))
        return false;
      if (!is_row)
        shape.first_column = beyond;
    }
  const auto limit = column && row ? limit_of (*column, branch_to (stays), loop)
                                   : std::nullopt;
  if (!limit)
    return false;
  shape.column = *column;
  shape.row = *row;
  shape.column_limit = *limit;
  return true;
}

/* Finds the counter that decides whether the loop of SHAPE takes the edge ON.
 */
bool
find_done (collapsed_loop &shape, edge on)
{
  loop_p loop = shape.loop;
  for (auto gsi = gsi_start_phis (loop->header); !gsi_end_p (gsi);
       gsi_next (&gsi))
    if (const auto done
        = as_unit_counter (gsi.phi (), value_on_next_trip (gsi.phi ())))
      if (const auto limit = limit_of (*done, on, loop))
        {
          shape.done = *done;
          shape.done_limit = *limit;
          shape.exit_test = as_a<gcond *> (last_stmt (on->src));
          return true;
        }
  return false;
}

/* Whether STMT only works out a bound that is the same on every trip.  */
bool
computes_fixed_value (loop_p loop, const gimple *stmt)
{
  return is_gimple_assign (stmt)
         && TREE_CODE (gimple_assign_lhs (stmt)) == SSA_NAME
         && fixed_form (loop, gimple_assign_lhs (stmt));
}

/* Whether the blocks after the exit test do nothing but step the counters.
   They will run once for each rectangle rather than once for each cell.  */
bool
tail_only_counts (const collapsed_loop &shape)
{
  for (basic_block bb : shape.tail)
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (const gimple *stmt = gsi_stmt (gsi);
          (!is_ignorable (stmt) || gimple_clobber_p (stmt))
          && gimple_code (stmt) != GIMPLE_COND && stmt != shape.column.step
          && stmt != shape.row.step && !computes_fixed_value (shape.loop, stmt))
        return false;
  return true;
}

} // namespace

tree
value_on_next_trip (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  tree next = PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop));
  tree same = home_of (next) == loop->latch
                  ? degenerate_phi_value (SSA_NAME_DEF_STMT (next))
                  : NULL_TREE;
  return same ? same : next;
}

/* The latch must join the two ways of a branch that follows the exit test.  A
   `simd' loop is left alone: its promise would be lost on the new loops.  */
std::optional<collapsed_loop>
as_collapsed_loop (loop_p loop)
{
  basic_block latch = loop->latch;
  if (!latch || EDGE_COUNT (latch->preds) != 2 || !single_succ_p (latch)
      || EDGE_COUNT (loop->header->preds) != 2 || loop->safelen != 0)
    return std::nullopt;
  edge one = EDGE_PRED (latch, 0), other = EDGE_PRED (latch, 1);
  basic_block fork = branch_to (one)->src;
  if (branch_to (other)->src != fork || !single_pred_p (fork))
    return std::nullopt;
  edge on = single_pred_edge (fork);
  if (on->src->loop_father != loop || !loop_exits_from_bb_p (loop, on->src))
    return std::nullopt;

  collapsed_loop shape;
  shape.loop = loop;
  shape.tail = { fork, one->src, other->src, latch };
  if ((find_column_and_row (shape, one, other)
       || find_column_and_row (shape, other, one))
      && find_done (shape, on) && tail_only_counts (shape))
    return shape;
  return std::nullopt;
}

} // namespace peepx::loops
