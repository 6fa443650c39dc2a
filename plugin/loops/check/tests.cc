#include "loops/check/tests.h"

namespace peepx::loops::modelling
{

namespace
{

constexpr uint64_t max_addend = uint64_t (1) << 61;
constexpr uint64_t max_product = uint64_t (1) << 62;
constexpr uint64_t max_factor = uint64_t (1) << 31;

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
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_pdiv_q:
      return TRUNC_DIV_EXPR;
    case isl_ast_expr_op_fdiv_q:
      return FLOOR_DIV_EXPR;
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      return TRUNC_MOD_EXPR;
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

test_sequence::~test_sequence ()
{
  for (const test &each : release ())
    {
      for (gimple *stmt = each.statements; stmt; stmt = stmt->next)
        release_defs (stmt);
      if (each.repeats)
        release_ssa_name (each.repeats->counter);
    }
}

std::vector<test_sequence::test>
test_sequence::release ()
{
  m_tests.push_back ({ std::exchange (m_open, nullptr), boolean_true_node });
  return std::exchange (m_tests, {});
}

void
test_sequence::require (tree condition)
{
  if (integer_zerop (condition))
    m_cannot_pass = true;
  else if (TREE_CODE (condition) != INTEGER_CST)
    m_tests.push_back ({ std::exchange (m_open, nullptr), condition });
}

void
test_sequence::require_each (integer first, integer last,
                             const std::function<tree (tree)> &condition)
{
  m_tests.push_back ({ std::exchange (m_open, nullptr), boolean_true_node });
  tree counter = make_ssa_name (integer_type (), gimple_build_nop ());
  tree holds = condition (counter);
  tree goes_on = compare (LT_EXPR, counter, last.value);
  tree next = binary (PLUS_EXPR, integer_type (), counter, constant (1).value);
  m_tests.push_back ({ std::exchange (m_open, nullptr), holds,
                       repetition{ counter, first.value, next, goes_on } });
}

tree
test_sequence::convert (tree type, tree value)
{
  return gimple_convert (&m_open, m_location, type, value);
}

tree
test_sequence::binary (tree_code code, tree type, tree a, tree b)
{
  return gimple_build (&m_open, m_location, code, type, a, b);
}

tree
test_sequence::compare (tree_code code, tree a, tree b)
{
  return binary (code, boolean_type_node, a, b);
}

tree
test_sequence::either (tree a, tree b)
{
  return binary (BIT_IOR_EXPR, boolean_type_node, a, b);
}

tree
test_sequence::both (tree a, tree b)
{
  return binary (BIT_AND_EXPR, boolean_type_node, a, b);
}

integer
test_sequence::constant (int64_t value)
{
  return { build_int_cst (integer_type (), value), absu_hwi (value) };
}

integer
test_sequence::within (tree value, int64_t least, int64_t greatest)
{
  tree type = TREE_TYPE (value);
  const signop sign = TYPE_SIGN (type);
  const unsigned bits = TYPE_PRECISION (type);
  if (widest_int::from (wi::min_value (bits, sign), sign) < least)
    require (compare (GE_EXPR, value, build_int_cst (type, least)));
  if (widest_int::from (wi::max_value (bits, sign), sign) > greatest)
    require (compare (LE_EXPR, value, build_int_cst (type, greatest)));

  tree wide = convert (integer_type (), value);
  if (TREE_CODE (wide) == INTEGER_CST && !m_cannot_pass)
    return constant (tree_to_shwi (wide));
  return { wide, std::max (absu_hwi (least), absu_hwi (greatest)) };
}

integer
test_sequence::at_most (integer a, uint64_t bound)
{
  return a.bound <= bound ? a : within (a.value, -int64_t (bound), bound);
}

integer
test_sequence::sum (integer a, integer b)
{
  a = at_most (a, max_addend);
  b = at_most (b, max_addend);
  return { binary (PLUS_EXPR, integer_type (), a.value, b.value),
           a.bound + b.bound };
}

integer
test_sequence::difference (integer a, integer b)
{
  a = at_most (a, max_addend);
  b = at_most (b, max_addend);
  return { binary (MINUS_EXPR, integer_type (), a.value, b.value),
           a.bound + b.bound };
}

integer
test_sequence::product (integer a, integer b)
{
  if (a.bound > b.bound)
    std::swap (a, b);
  if (a.bound != 0)
    {
      a = at_most (a, max_factor);
      b = at_most (b, max_product / std::max<uint64_t> (a.bound, 1));
    }
  return { binary (MULT_EXPR, integer_type (), a.value, b.value),
           a.bound * b.bound };
}

integer
test_sequence::absolute (integer a)
{
  return { gimple_build (&m_open, m_location, ABS_EXPR, integer_type (),
                         a.value),
           a.bound };
}

tree
test_sequence::quotient (tree value, int64_t divisor)
{
  tree type = TREE_TYPE (value);
  tree constant = build_int_cst (type, divisor);
  require (compare (EQ_EXPR, binary (TRUNC_MOD_EXPR, type, value, constant),
                    build_zero_cst (type)));
  return binary (EXACT_DIV_EXPR, type, value, constant);
}

integer
test_sequence::bounded (tree_code code, integer a, integer b)
{
  return { binary (code, integer_type (), a.value, b.value),
           std::max (a.bound, b.bound) };
}

integer
test_sequence::select (tree condition, integer a, integer b)
{
  return { gimple_build (&m_open, m_location, COND_EXPR, integer_type (),
                         condition, a.value, b.value),
           std::max (a.bound, b.bound) };
}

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
      if (value
          && std::abs (isl_val_get_d (value.get ())) < double (max_addend))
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
