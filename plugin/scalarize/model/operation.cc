#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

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

} // namespace peepx::scalarize
