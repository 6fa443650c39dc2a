/* Vector code is written with many small helpers.  GCC takes a call of one
   for a few moves, but the caller has to put each vector together in memory
   and to take the result apart again, and it cannot drop the lanes that
   nobody reads:

     f32x4 add (f32x4 a, f32x4 b) { return a + b; }

     x = add (u, v)[0];      =>      x = u0 + v0;

   So a helper whose body is cheaper than its call is marked to be inlined
   everywhere.  */

#include "scalarize/prepare/inlining.h"

#include "scalarize/plan/classify.h"
#include "scalarize/plan/cost.h"
#include "support/gate.h"
#include "support/remarks.h"

namespace peepx::scalarize
{

namespace
{

/* What a caller spends on an argument or a result of TYPE.  */
unsigned
transfer_cost (tree type)
{
  if (!VECTOR_TYPE_P (type) || refusal_of_type (type))
    return 0;
  layout shape = layout_of (type);
  if (VECTOR_MODE_P (TYPE_MODE (type)) || shape.in_vector_registers ())
    return 0;
  return shape.lane_count + shape.piece_count;
}

/* What each caller of FUNCTION spends on its vectors.  */
unsigned
call_cost (tree function)
{
  unsigned cost = transfer_cost (TREE_TYPE (TREE_TYPE (function)));
  for (tree parameter = DECL_ARGUMENTS (function); parameter;
       parameter = DECL_CHAIN (parameter))
    cost += transfer_cost (TREE_TYPE (parameter));
  return cost;
}

/* Whether FN only computes, in no more than BUDGET instructions.  */
bool
body_fits (function *fn, unsigned budget)
{
  unsigned size = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb (block);
         !gsi_end_p (at); gsi_next_nondebug (&at))
      {
        gimple *stmt = gsi_stmt (at);
        if (is_a<greturn *> (stmt))
          continue;
        std::optional<operation> op = classify (stmt);
        if (op ? op->kind == operation_kind::boundary
               : is_gimple_call (stmt) || is_a<gasm *> (stmt))
          return false;
        size += op ? estimate_cost (*op).lanes.value_or (budget + 1)
                   : estimate_num_insns (stmt, &eni_size_weights);
        if (size > budget)
          return false;
      }
  return true;
}

/* By the inliner's own limit.  A local of variable size counts as large.  */
bool
has_large_frame (function *fn)
{
  HOST_WIDE_INT room = param_large_stack_frame;
  unsigned i;
  tree local;
  FOR_EACH_LOCAL_DECL (fn, i, local)
    if (VAR_P (local) && !is_global_var (local) && !is_gimple_reg (local))
      {
        HOST_WIDE_INT size = int_size_in_bytes (TREE_TYPE (local));
        if (size < 0 || size > room)
          return true;
        room -= size;
      }
  return false;
}

/* The mark lifts all of the inliner's limits, and not only those on the size of
   the code.  This says which of the others FN needs, if any.  */
const char *
inlining_refusal (function *fn)
{
  if (flag_live_patching == LIVE_PATCHING_INLINE_ONLY_STATIC
      && TREE_PUBLIC (fn->decl))
    return "-flive-patching allows that only for static functions";
  cgraph_node *node = cgraph_node::get (fn->decl);
  if (node->get_section () && !node->implicit_section)
    return "it would leave the section that it was put in";
  for (cgraph_edge *call = node->callers; call; call = call->next_caller)
    if (exempted (pass_id::scalarize, call->caller->decl))
      return "one of its callers is exempt";
  if (has_large_frame (fn))
    return "its callers would take on its large stack frame";
  return nullptr;
}

} // namespace

void
inline_if_cheaper_than_call (function *fn)
{
  tree decl = fn->decl;
  unsigned budget = call_cost (decl);
  cgraph_node *node = cgraph_node::get (decl);
  if (budget == 0 || DECL_DISREGARD_INLINE_LIMITS (decl) || !node->callers
      || node->get_availability () <= AVAIL_INTERPOSABLE
      || !(DECL_DECLARED_INLINE_P (decl) || flag_inline_small_functions)
      || !body_fits (fn, budget) || !tree_inlinable_function_p (decl))
    return;
  if (const char *refusal = inlining_refusal (fn))
    {
      remark_missed (pass_id::scalarize, decl, UNKNOWN_LOCATION,
                     std::string ("not marked for inlining: ") + refusal);
      return;
    }
  if (!claim_change (pass_id::scalarize, decl, UNKNOWN_LOCATION))
    return;
  DECL_DISREGARD_INLINE_LIMITS (decl) = true;
  remark_done (pass_id::scalarize, decl, UNKNOWN_LOCATION,
               "marked for inlining: its vectors cost more to pass than to "
               "compute with");
}

} // namespace peepx::scalarize
