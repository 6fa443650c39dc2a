#include "scalarize/operation.h"

#include "scalarize/cross-lane.h"
#include "scalarize/elementwise.h"
#include "scalarize/lanewise.h"
#include "scalarize/memory.h"
#include "scalarize/regroup.h"
#include "scalarize/scattered.h"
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

bool
has_known_bits (tree value)
{
  return is_mask (value) ? mask_has_known_bits (TREE_TYPE (value))
                         : has_plain_bits (value);
}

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
                                                      : kind::lookup;
    default:
      if (viewed_register (gimple_assign_rhs1 (op.stmt)))
        return can_regroup (op) ? kind::regroup : kind::boundary;
      return gimple_assign_load_p (op.stmt) ? kind::load : kind::boundary;
    }
}

kind
kind_of (const operation &op)
{
  if (is_a<gphi *> (op.stmt))
    return kind::phi;
  if (is_scattered_access (op))
    return kind::scattered;
  if (is_cross_lane (op))
    return kind::cross_lane;
  if (is_elementwise (op) || scalar_form_of (op))
    return kind::elementwise;
  return is_gimple_assign (op.stmt) ? kind_of_assignment (op) : kind::boundary;
}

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

const char *
obstacle_in (const operation &op)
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
    return obstacle_in_access (op);
  return nullptr;
}

} // namespace

tree_code
operation::code () const
{
  return is_gimple_assign (stmt) ? gimple_assign_rhs_code (stmt) : ERROR_MARK;
}

internal_fn
operation::function () const
{
  return is_gimple_call (stmt) && gimple_call_internal_p (stmt)
             ? gimple_call_internal_fn (stmt)
             : IFN_LAST;
}

pieces
operation::vectors () const
{
  pieces found;
  if (is_vector (result))
    found.push_back (result);
  /* The constant selector of a shuffle never becomes a value, and its lanes may
     be wider than those of any register.  */
  auto end = operands.end () - (kind == operation_kind::shuffle);
  std::copy_if (operands.begin (), end, std::back_inserter (found), is_vector);
  return found;
}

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
  if (is_vector (lhs) && !op.result && op.code () == CONSTRUCTOR
      && op.operands.empty ())
    op.operands = { build_zero_cst (TREE_TYPE (lhs)) };
  else if (is_vector (lhs) && !op.result && op.code () == CONSTRUCTOR)
    return op;
  if (op.vectors ().empty () && op.function () != IFN_LOAD_LANES
      && op.function () != IFN_STORE_LANES)
    return std::nullopt;

  for (tree vector : op.vectors ())
    if ((op.obstacle = obstacle_in_type (TREE_TYPE (vector))))
      return op;
  op.kind = kind_of (op);
  if (op.kind != kind::boundary)
    op.obstacle = obstacle_in (op);
  else if (is_gimple_assign (stmt))
    op.obstacle = "the operation has no scalar form";
  else if (op.result && has_lanewise_rule (op))
    op.obstacle = "the call does not fit its lanewise rule";
  if (op.obstacle)
    op.kind = kind::boundary;
  return op;
}

} // namespace peepx::scalarize
