/* isl's expressions over the parameters, as arithmetic that cannot overflow.

   isl writes a set such as { [n, m] : n >= 8 and m >= 2n } as an expression on
   integers of any size.  Each operation goes through test_sequence, which adds
   a test wherever the machine's integers might be too small.  */

#include "loops/check/tests.h"

namespace peepx::loops::modelling
{
namespace
{

std::vector<isl::ast_expr>
operands_of (const isl::ast_expr &expression)
{
  std::vector<isl::ast_expr> result;
  for (int i = 0; i < isl_ast_expr_get_op_n_arg (expression.get ()); i++)
    result.emplace_back (isl_ast_expr_get_op_arg (expression.get (), i));
  return result;
}

/* The code for an operation of isl whose result is no larger than its
   operands, or that gives a truth value.  */
tree_code
code_for (isl_ast_expr_op_type operation)
{
  switch (operation)
    {
    case isl_ast_expr_op_min:
      return MIN_EXPR;
    case isl_ast_expr_op_max:
      return MAX_EXPR;
    /* But for fdiv_q, isl uses these only where rounding does not matter.  */
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_pdiv_q:
    case isl_ast_expr_op_fdiv_q:
      return FLOOR_DIV_EXPR;
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      return FLOOR_MOD_EXPR;
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
      return BIT_AND_EXPR;
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
      return BIT_IOR_EXPR;
    case isl_ast_expr_op_eq:
      return EQ_EXPR;
    case isl_ast_expr_op_le:
      return LE_EXPR;
    case isl_ast_expr_op_lt:
      return LT_EXPR;
    case isl_ast_expr_op_ge:
      return GE_EXPR;
    case isl_ast_expr_op_gt:
      return GT_EXPR;
    default:
      return ERROR_MARK;
    }
}

} // namespace

/* Both arms of a selection are computed.  They are affine, so neither can
   trap.  */
integer
test_sequence::evaluate (const isl::ast_expr &expression,
                         const lookup &parameter)
{
  const isl_ast_expr_type kind = isl_ast_expr_get_type (expression.get ());
  if (kind == isl_ast_expr_id)
    return parameter (isl_ast_expr_get_id (expression.get ()));
  if (kind == isl_ast_expr_int)
    {
      const isl::val value = isl_ast_expr_get_val (expression.get ());
      if (value && std::abs (isl_val_get_d (value.get ())) < 0x1p62)
        return constant (isl_val_get_num_si (value.get ()));
    }
  /* isl has run out of budget, or has come up with a huge constant.  */
  const std::vector<isl::ast_expr> operands
      = kind == isl_ast_expr_op ? operands_of (expression)
                                : std::vector<isl::ast_expr> ();
  if (operands.empty ())
    {
      m_cannot_pass = true;
      return constant (1);
    }

  const auto operation = isl_ast_expr_get_op_type (expression.get ());
  if (operation == isl_ast_expr_op_select || operation == isl_ast_expr_op_cond)
    {
      tree condition = holds (operands[0], parameter);
      const integer if_true = evaluate (operands[1], parameter);
      return select (condition, if_true, evaluate (operands[2], parameter));
    }
  integer result = evaluate (operands[0], parameter);
  if (operation == isl_ast_expr_op_minus)
    return difference (constant (0), result);
  for (size_t i = 1; i < operands.size (); i++)
    {
      const integer next = evaluate (operands[i], parameter);
      if (operation == isl_ast_expr_op_add)
        result = sum (result, next);
      else if (operation == isl_ast_expr_op_sub)
        result = difference (result, next);
      else if (operation == isl_ast_expr_op_mul)
        result = product (result, next);
      else
        result = bounded (code_for (operation), result, next);
    }
  return result;
}

/* isl's `and then' and `or else' become plain ones, for the same reason.  */
tree
test_sequence::holds (const isl::ast_expr &expression, const lookup &parameter)
{
  if (isl_ast_expr_get_type (expression.get ()) == isl_ast_expr_op)
    {
      const tree_code code
          = code_for (isl_ast_expr_get_op_type (expression.get ()));
      const std::vector<isl::ast_expr> operands = operands_of (expression);
      if (code == BIT_AND_EXPR || code == BIT_IOR_EXPR)
        {
          tree first = holds (operands[0], parameter);
          return binary (code, boolean_type_node, first,
                         holds (operands[1], parameter));
        }
      if (TREE_CODE_CLASS (code) == tcc_comparison)
        {
          tree first = evaluate (operands[0], parameter).value;
          return compare (code, first, evaluate (operands[1], parameter).value);
        }
    }
  return compare (NE_EXPR, evaluate (expression, parameter).value,
                  constant (0).value);
}

} // namespace peepx::loops::modelling
