/* A counter that is global, or a member, is loaded and stored on every trip:

     for (I = 0; I < n; I++)                for (i = 0; i < n; i++)
       a[I] = 0;                              a[i] = 0;
                                            I = i;

   If nothing else in the loop can touch it, it may live in a register.  The
   source sets it just before the loop, so the store after the loop is to a cell
   that no other thread may be using.  GCC does the same, but only after this
   pass.  */

#include "loops/canonicalize/rewrites.h"
#include "loops/cfg-update.h"
#include "loops/query/error-exits.h"
#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"
#include "loops/query/validity.h"

#include <tree-ssa-loop-ivopts.h>

namespace peepx::loops
{
namespace
{

/* All that is done with the counter of one loop.  */
struct memory_counter
{
  gassign *start = nullptr;
  gassign *step = nullptr;
  std::vector<gassign *> loads;
};

/* The load that VALUE is, perhaps converted; or null.  */
gassign *
load_behind (tree value)
{
  gassign *stmt = assignment_of (value);
  if (stmt && gimple_assign_cast_p (stmt))
    stmt = assignment_of (gimple_assign_rhs1 (stmt));
  return stmt && gimple_assign_load_p (stmt) ? stmt : nullptr;
}

/* Whether CELL is one whole integer, and the same throughout LOOP.  */
bool
is_fixed_integer (tree cell, loop_p loop)
{
  poly_int64 offset;
  tree base = get_addr_base_and_unit_offset (cell, &offset);
  return INTEGRAL_TYPE_P (TREE_TYPE (cell)) && base
         && !contains_bitfld_component_ref_p (cell)
         && (DECL_P (base)
             || (TREE_CODE (base) == MEM_REF
                 && expr_invariant_in_loop_p (loop, TREE_OPERAND (base, 0))));
}

bool
is_store_to (const gimple *stmt, tree cell)
{
  return gimple_assign_single_p (stmt) && !gimple_clobber_p (stmt)
         && !gimple_has_volatile_ops (stmt)
         && is_gimple_val (gimple_assign_rhs1 (stmt))
         && operand_equal_p (gimple_assign_lhs (stmt), cell)
         && types_compatible_p (TREE_TYPE (gimple_assign_lhs (stmt)),
                                TREE_TYPE (cell));
}

bool
may_touch (gimple *stmt, tree cell)
{
  return gimple_vuse (stmt)
         && (ref_maybe_used_by_stmt_p (stmt, cell)
             || stmt_may_clobber_ref_p (stmt, cell));
}

/* The store to CELL just before LOOP, if nothing in between touches CELL or
   can leave for a handler that would look at it.  */
gassign *
store_before (loop_p loop, tree cell)
{
  for (basic_block bb = loop_preheader_edge (loop)->src;
       bb->index != ENTRY_BLOCK && single_succ_p (bb); bb = single_pred (bb))
    {
      for (auto gsi = gsi_last_bb (bb); !gsi_end_p (gsi); gsi_prev (&gsi))
        if (gimple *stmt = gsi_stmt (gsi); is_store_to (stmt, cell))
          return statement_refusal (stmt) ? nullptr : as_a<gassign *> (stmt);
        else if (is_gimple_call (stmt) || gimple_has_side_effects (stmt)
                 || stmt_could_throw_p (cfun, stmt) || may_touch (stmt, cell))
          return nullptr;
      if (!single_pred_p (bb))
        break;
    }
  return nullptr;
}

/* CELL as a counter, if LOOP stores it once on each trip.  */
std::optional<memory_counter>
as_counter (tree cell, loop_p loop)
{
  memory_counter counter;
  if (!is_fixed_integer (cell, loop)
      || !(counter.start = store_before (loop, cell)))
    return std::nullopt;
  for (basic_block bb : blocks_of (loop))
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (gimple *stmt = gsi_stmt (gsi);
          gimple_assign_load_p (stmt) && !gimple_store_p (stmt)
          && operand_equal_p (gimple_assign_rhs1 (stmt), cell)
          && types_compatible_p (TREE_TYPE (gimple_assign_lhs (stmt)),
                                 TREE_TYPE (cell)))
        counter.loads.push_back (as_a<gassign *> (stmt));
      else if (is_store_to (stmt, cell) && !counter.step
               && assignment_of (gimple_assign_rhs1 (stmt))
               && just_once_each_iteration_p (loop, bb))
        counter.step = as_a<gassign *> (stmt);
      else if (may_touch (stmt, cell))
        return std::nullopt;
  return counter.step ? std::optional (counter) : std::nullopt;
}

/* Whether FIRST runs before SECOND on each trip that runs that.  */
bool
comes_before (gimple *first, const gimple *second)
{
  if (gimple_bb (first) != gimple_bb (second))
    return dominated_by_p (CDI_DOMINATORS, gimple_bb (second),
                           gimple_bb (first));
  auto gsi = gsi_for_stmt (first);
  while (!gsi_end_p (gsi) && gsi_stmt (gsi) != second)
    gsi_next (&gsi);
  return !gsi_end_p (gsi);
}

/* GCC's replace_uses_by would also fold the users, and may replace them.  */
void
rename_uses (tree name, tree value)
{
  imm_use_iterator users;
  gimple *user = nullptr;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_STMT (user, users, name)
    {
      FOR_EACH_IMM_USE_ON_STMT (use, users)
        SET_USE (use, value);
      update_stmt (user);
    }
}

void
promote (const memory_counter &counter, loop_p loop)
{
  tree cell = gimple_assign_lhs (counter.step);
  const location_t where = gimple_location (counter.step);
  tree now = make_ssa_name (TREE_TYPE (cell));
  gphi *phi = create_phi_node (now, loop->header);
  add_phi_arg (phi, gimple_assign_rhs1 (counter.start),
               loop_preheader_edge (loop), where);
  add_phi_arg (phi, gimple_assign_rhs1 (counter.step), loop_latch_edge (loop),
               where);
  auto value_at = [&] (const gimple *stmt) {
    return comes_before (counter.step, stmt) ? gimple_assign_rhs1 (counter.step)
                                             : now;
  };
  for (gassign *load : counter.loads)
    {
      rename_uses (gimple_assign_lhs (load), value_at (load));
      delete_statement (load);
    }

  edge exit = exit_of (loop);
  gassign *last = gimple_build_assign (unshare_expr (cell),
                                       value_at (last_stmt (exit->src)));
  gimple_set_location (last, where);
  gsi_insert_on_edge_immediate (exit, last);
  delete_statement (counter.step);
  delete_statement (counter.start);
}

} // namespace

void
promote_counters (rewrite_log &log)
{
  loop_validator validator;
  for (loop_p loop : loops_list (cfun, LI_FROM_INNERMOST))
    {
      if (!is_in_nest (loop) || validator.refusal_of (loop)
          || !error_exits (loop).empty ())
        continue;
      const gimple *test = last_stmt (exit_of (loop)->src);
      for (tree side : { gimple_cond_lhs (test), gimple_cond_rhs (test) })
        if (const gassign *load = load_behind (side))
          if (const auto counter = as_counter (gimple_assign_rhs1 (load), loop);
              counter && log.claim (loop_location (loop)))
            {
              promote (*counter, loop);
              update_virtual_operands ();
              break;
            }
    }
}

} // namespace peepx::loops
