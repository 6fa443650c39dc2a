/* The operations themselves know which statements they can split.  This
   file asks each in turn, and then looks for the reasons that hold for any
   kind: a type that cannot be cut up, an exception, an abnormal edge.

   Whatever is not recognized is a boundary.  So a tree code or internal
   function that a later GCC brings is left whole, and is never split
   wrongly.  */

#include "scalarize/plan/classify.h"

#include "scalarize/emit/regroup.h"
#include "scalarize/operations/cross-lane.h"
#include "scalarize/operations/elementwise.h"
#include "scalarize/operations/gather-scatter.h"
#include "scalarize/operations/lanewise.h"
#include "scalarize/operations/memory.h"
#include "support/options.h"

namespace peepx::scalarize
{

namespace
{

using kind = operation_kind;

/* The register that RHS casts or extracts from, or null if it does not.  */
tree
viewed_register (tree rhs)
{
  if (!handled_component_p (rhs))
    return NULL_TREE;
  while (handled_component_p (rhs))
    rhs = TREE_OPERAND (rhs, 0);
  return TREE_CODE (rhs) == SSA_NAME || is_gimple_min_invariant (rhs)
             ? rhs
             : NULL_TREE;
}

/* The values that STMT reads, in the order of its operands.  */
pieces
operands_of (gimple *stmt)
{
  pieces operands;
  if (auto *phi = dyn_cast<gphi *> (stmt))
    for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
      operands.push_back (gimple_phi_arg_def (phi, i));
  else if (auto *call = dyn_cast<gcall *> (stmt))
    for (unsigned i = 0; i < gimple_call_num_args (call); i++)
      operands.push_back (gimple_call_arg (call, i));
  else if (auto *condition = dyn_cast<gcond *> (stmt))
    operands = { gimple_cond_lhs (condition), gimple_cond_rhs (condition) };
  else if (!is_gimple_assign (stmt))
    {
      ssa_op_iter iterator;
      tree use;
      FOR_EACH_SSA_TREE_OPERAND (use, stmt, iterator, SSA_OP_USE)
        operands.push_back (use);
    }
  else if (tree rhs = gimple_assign_rhs1 (stmt); TREE_CODE (rhs) == CONSTRUCTOR)
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS (rhs); i++)
      operands.push_back (CONSTRUCTOR_ELT (rhs, i)->value);
  else if (tree viewed = viewed_register (rhs))
    operands = { viewed };
  else if (!gimple_assign_load_p (stmt))
    for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
      operands.push_back (gimple_op (stmt, i));
  return operands;
}

/* Whether the bits of VALUE can be cut up and joined.  */
bool
has_plain_bits (tree value)
{
  tree type = TREE_TYPE (value);
  if (TREE_CODE (type) == COMPLEX_TYPE)
    return is_plain_scalar (TREE_TYPE (type));
  return is_vector (value) || is_plain_scalar (type);
}

/* The bits of some masks are the target's secret.  */
bool
has_known_bits (tree value)
{
  return is_mask (value) ? mask_has_known_bits (TREE_TYPE (value))
                         : has_plain_bits (value);
}

/* Whether the assignment OP takes whole bytes from within its operand.  */
bool
can_regroup (const operation &op)
{
  tree rhs = gimple_assign_rhs1 (op.stmt);
  if (TREE_CODE (rhs) == CONSTRUCTOR || is_gimple_val (rhs))
    return true;
  HOST_WIDE_INT offset, size;
  bool reversed;
  return has_known_bits (op.operands[0]) && has_known_bits (op.result)
         && get_ref_base_and_extent_hwi (rhs, &offset, &size, &reversed)
         && !reversed && offset % BITS_PER_UNIT == 0
         && size == bits_of (TREE_TYPE (op.result))
         && offset + size <= bits_of (TREE_TYPE (op.operands[0]));
}

/* Whether the BIT_INSERT_EXPR OP replaces whole lanes.  */
bool
can_insert (const operation &op)
{
  if (!is_vector (op.result) || is_mask (op.result)
      || !has_plain_bits (op.operands[1]))
    return false;
  unsigned lane_bits = vector_element_bits (TREE_TYPE (op.result));
  return TREE_CODE (TREE_TYPE (op.operands[1])) != COMPLEX_TYPE
         && bits_of (TREE_TYPE (op.operands[1])) % lane_bits == 0
         && tree_to_uhwi (op.operands[2]) % lane_bits == 0;
}

/* The assignments that move lanes or memory and compute nothing.  */
kind
kind_of_assignment (const operation &op)
{
  if (gimple_store_p (op.stmt))
    return is_vector (gimple_assign_lhs (op.stmt))
                   && (is_gimple_val (gimple_assign_rhs1 (op.stmt))
                       || op.code () == CONSTRUCTOR)
               ? kind::store
               : kind::boundary;
  switch (op.code ())
    {
    case SSA_NAME:
    case VECTOR_CST:
    case CONSTRUCTOR:
      return can_regroup (op) ? kind::regroup : kind::boundary;
    case BIT_INSERT_EXPR:
      return can_insert (op) ? kind::insert : kind::boundary;
    case VEC_PERM_EXPR:
      return TREE_CODE (op.operands[2]) == VECTOR_CST ? kind::shuffle
                                                      : kind::variable_shuffle;
    default:
      if (viewed_register (gimple_assign_rhs1 (op.stmt)))
        return can_regroup (op) ? kind::regroup : kind::boundary;
      return gimple_assign_load_p (op.stmt) ? kind::load : kind::boundary;
    }
}

/* The more special kinds go first: a gather is also a call with a rule.  */
kind
kind_of (const operation &op)
{
  if (is_a<gphi *> (op.stmt))
    return kind::phi;
  if (is_gather_or_scatter (op))
    return kind::gather_scatter;
  if (is_cross_lane (op))
    return kind::cross_lane;
  if (is_elementwise (op) || scalar_form_of (op))
    return kind::elementwise;
  return is_gimple_assign (op.stmt) ? kind_of_assignment (op) : kind::boundary;
}

/* Nothing can be inserted on such an edge, and the names that meet there
   must be able to share one register.  */
bool
touches_abnormal_edge (const operation &op)
{
  if (is_a<gphi *> (op.stmt) && bb_has_abnormal_pred (gimple_bb (op.stmt)))
    return true;
  auto is_abnormal = [] (tree value) {
    return value && TREE_CODE (value) == SSA_NAME
           && SSA_NAME_OCCURS_IN_ABNORMAL_PHI (value);
  };
  return is_abnormal (op.result)
         || std::any_of (op.operands.begin (), op.operands.end (), is_abnormal)
         || (!is_a<gphi *> (op.stmt)
             && stmt_references_abnormal_ssa_name (op.stmt));
}

/* Why OP, whose kind could be split, has to stay whole; or null.  */
const char *
refusal_of (const operation &op)
{
  if (touches_abnormal_edge (op))
    return "it lives across setjmp or a computed goto";
  if (is_a<gphi *> (op.stmt))
    return nullptr;
  if (lookup_stmt_eh_lp (op.stmt) != 0
      || stmt_ends_bb_p (op.stmt) != is_a<gcond *> (op.stmt)
      || (gimple_vuse (op.stmt) && stmt_could_throw_p (cfun, op.stmt)))
    return "it may throw an exception";
  if (op.kind == kind::load || op.kind == kind::store)
    return refusal_of_access (op);
  return nullptr;
}

} // namespace

std::optional<operation>
classify (gimple *stmt)
{
  if (is_gimple_debug (stmt) || gimple_clobber_p (stmt))
    return std::nullopt;
  operation op{ stmt, kind::boundary, NULL_TREE, operands_of (stmt) };
  tree lhs
      = is_a<gphi *> (stmt) ? gimple_phi_result (stmt) : gimple_get_lhs (stmt);
  if (lhs && TREE_CODE (lhs) == SSA_NAME)
    op.result = lhs;
  /* `*p = {}' stores a vector of zeros without naming one.  */
  if (is_vector (lhs) && !op.result && op.code () == CONSTRUCTOR
      && op.operands.empty ())
    op.operands = { build_zero_cst (TREE_TYPE (lhs)) };
  else if (is_vector (lhs) && !op.result && op.code () == CONSTRUCTOR)
    return op;
  if (op.vectors ().empty () && op.function () != IFN_LOAD_LANES
      && op.function () != IFN_STORE_LANES)
    return std::nullopt;

  for (tree vector : op.vectors ())
    if ((op.refusal = refusal_of_type (TREE_TYPE (vector))))
      return op;
  op.kind = kind_of (op);
  if (op.kind != kind::boundary)
    op.refusal = refusal_of (op);
  /* An ordinary call, return or asm wants its vectors whole by nature, and
     needs no remark.  */
  else if (is_gimple_assign (stmt))
    op.refusal = "the operation has no scalar form";
  else if (op.result && has_lanewise_rule (op))
    op.refusal = "the call does not fit its lanewise rule";
  if (op.refusal)
    op.kind = kind::boundary;
  return op;
}

} // namespace peepx::scalarize
