/* Validity goes by induction on the loop tree: a loop can be part of a SCoP if
   its inner loops can, it has one way out, and its own blocks are free of side
   effects.  Whether bounds and subscripts are affine is left to extract/, so
   most loops cost a glance.  */

#include "loops/query/validity.h"

#include "loops/policy.h"
#include "loops/query/error-blocks.h"
#include "loops/query/error-exits.h"
#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"

namespace peepx::loops
{

namespace
{

/* Whether CALL is to a built-in function that a `scop-call' rule names.  A
   function of the user's with the same name is not one.  */
bool
is_permitted_call (const gcall *call)
{
  const combined_fn function = gimple_call_combined_fn (call);
  if (function == CFN_LAST || internal_fn_p (function))
    return false;
  std::string_view name
      = IDENTIFIER_POINTER (DECL_NAME (gimple_call_fndecl (call)));
  constexpr std::string_view prefix = "__builtin_";
  if (name.substr (0, prefix.size ()) == prefix)
    name.remove_prefix (prefix.size ());
  return std::count (scop_calls.begin (), scop_calls.end (), name) != 0;
}

/* A permitted call that still touches memory does so for errno or for the
   rounding mode.  Only the first can be modelled.  */
std::optional<refusal>
call_refusal (gcall *call)
{
  if (is_simd_marker (call) || is_square (call))
    return std::nullopt;
  if (!is_permitted_call (call) && !is_opaque_call (call))
    return refusal{ cause::call, call };
  if (must_keep_variant (call))
    return refusal{ cause::vector_math, call };
  if (gimple_vuse (call) && !is_opaque_call (call)
      && !(gimple_vdef (call) && errno_set_by (call) && gimple_call_lhs (call)))
    return refusal{ cause::errno_call, call };
  return std::nullopt;
}

/* One test must decide, on every iteration, whether LOOP goes on.  Then the
   iterations that run are the points of one set.  */
std::optional<refusal>
exit_refusal (loop_p loop)
{
  const std::vector<edge> exits = ordinary_exits (loop);
  if (exits.empty ())
    return refusal{ cause::unknown_trip_count, loop_statement (loop) };
  gimple *test = last_stmt (exits.back ()->src);
  if (exits.size () > 1)
    return refusal{ cause::several_exits, test };
  /* An exit from an inner loop is a `goto' out of the nest, and one that a trip
     can pass by is a conditional `break'.  */
  if (exits[0]->src->loop_father != loop
      || !dominated_by_p (CDI_DOMINATORS, loop->latch, exits[0]->src))
    return refusal{ cause::unusual_control, test };

  for (edge exit : error_exits (loop))
    if (gimple *error = last_stmt (exit->src);
        !safe_dyn_cast<gcond *> (error) || tests_data (error, loop))
      return refusal{ cause::several_exits, error };
  /* An inner loop must end inside this one, and its errors must not.  */
  for (loop_p inner = loop->inner; inner; inner = inner->next)
    for (edge exit : get_loop_exit_edges (inner))
      if (flow_bb_inside_loop_p (loop, exit->dest) != (exit == exit_of (inner)))
        return refusal{ cause::unusual_control, last_stmt (exit->src) };
  return std::nullopt;
}

} // namespace

std::optional<refusal>
statement_refusal (gimple *stmt)
{
  if (is_ignorable (stmt))
    return std::nullopt;
  if (gimple_code (stmt) == GIMPLE_ASM)
    return refusal{ cause::inline_asm, stmt };
  if (stmt_references_abnormal_ssa_name (stmt))
    return refusal{ cause::abnormal_value, stmt };
  if (gimple_has_volatile_ops (stmt))
    return refusal{ cause::is_volatile, stmt };
  if (auto *call = dyn_cast<gcall *> (stmt))
    return call_refusal (call);
  if (stmt_could_throw_p (cfun, stmt))
    return refusal{ cause::may_throw, stmt };
  if (!is_gimple_assign (stmt) && gimple_code (stmt) != GIMPLE_COND)
    return refusal{ cause::unusual_control, stmt };
  return std::nullopt;
}

std::optional<refusal>
block_refusal (basic_block bb)
{
  /* A value that crosses an abnormal edge must stay in one register, so it
     cannot be merged with a copy from the new code.  */
  for (auto gsi = gsi_start_phis (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    for (unsigned i = 0; i < gimple_phi_num_args (gsi.phi ()); i++)
      if (tree value = gimple_phi_arg_def (gsi.phi (), i);
          TREE_CODE (value) == SSA_NAME && !virtual_operand_p (value)
          && SSA_NAME_OCCURS_IN_ABNORMAL_PHI (value))
        return refusal{ cause::abnormal_value, gsi.phi () };
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    if (auto found = statement_refusal (gsi_stmt (gsi)))
      return found;
  for (edge e : bb->succs)
    if (e->flags & EDGE_COMPLEX)
      return refusal{ cause::unusual_control, last_stmt (bb) };
  if (bb_has_abnormal_pred (bb))
    return refusal{ cause::unusual_control, last_stmt (bb) };
  return std::nullopt;
}

const std::optional<refusal> &
loop_validator::refusal_of (loop_p loop)
{
  auto known = m_refusals.find (loop->num);
  if (known == m_refusals.end ())
    known = m_refusals.emplace (loop->num, examine (loop)).first;
  return known->second;
}

std::optional<refusal>
loop_validator::examine (loop_p loop)
{
  for (loop_p inner = loop->inner; inner; inner = inner->next)
    if (refusal_of (inner))
      return refusal_of (inner);

  /* The inner loops are valid, so only the loop's own blocks are left.  They go
     in the order they run, so that the remark names the first offender.  */
  const std::vector<basic_block> body
      = blocks_of (loop, get_loop_body_in_dom_order);
  /* A loop may lie on an irreducible cycle, but must not hold one.  */
  for (basic_block bb : body)
    if (bb->loop_father == loop && bb->flags & BB_IRREDUCIBLE_LOOP)
      return refusal{ cause::irreducible, last_stmt (bb) };

  /* A call that throws or aborts is an exit too: name the call.  */
  const std::set<basic_block> never_run = error_blocks (loop);
  for (basic_block bb : body)
    if (bb->loop_father == loop && never_run.count (bb) == 0)
      if (auto found = block_refusal (bb))
        return found;
  return exit_refusal (loop);
}

} // namespace peepx::loops
