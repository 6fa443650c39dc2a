#include "loops/check/tests.h"

namespace peepx::loops::modelling
{

namespace
{

/* Every result is at most this in size, or else has been tested.  */
uint64_t
greatest_integer ()
{
  return tree_to_uhwi (TYPE_MAX_VALUE (test_sequence::integer_type ()));
}

/* Whether the target does CODE on integers as wide as an address.  */
bool
has_instruction (rtx_code code)
{
  return have_insn_for (code, TYPE_MODE (sizetype)) != 0;
}

bool
can_divide ()
{
  /* x86 has only a pattern that gives the remainder too.  */
#ifdef HAVE_divmodsi4
  if (HAVE_divmodsi4)
    return true;
#endif
  return has_instruction (DIV);
}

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

/* Tests that were never committed give their SSA names back.  */
test_sequence::~test_sequence ()
{
  for (const test &each : release ())
    {
      for (gimple *stmt = each.statements; stmt; stmt = stmt->next)
        release_defs (stmt);
      if (each.repeats)
        for (const variable &carried : each.repeats->variables)
          release_ssa_name (carried.now);
    }
}

/* Closes the open statements with CONDITION.  GCC's folder gives no line to the
   statements that it makes, so they get theirs here.  */
void
test_sequence::end_test (tree condition, std::optional<repetition> repeats)
{
  for (gimple *stmt = m_open; stmt; stmt = stmt->next)
    {
      if (LOCATION_LOCUS (gimple_location (stmt)) <= BUILTINS_LOCATION)
        gimple_set_location (stmt, m_location);
      /* Any warning is the original nest's to earn.  */
      suppress_warning (stmt);
    }
  m_tests.push_back (
      { std::exchange (m_open, nullptr), condition, std::move (repeats) });
}

std::vector<test_sequence::test>
test_sequence::release ()
{
  end_test (boolean_true_node);
  return std::exchange (m_tests, {});
}

void
test_sequence::require (tree condition)
{
  if (integer_zerop (condition))
    m_cannot_pass = true;
  else if (TREE_CODE (condition) != INTEGER_CST)
    end_test (condition);
}

void
test_sequence::require_each (integer first, integer last,
                             const std::function<tree (tree)> &condition)
{
  end_test (boolean_true_node);
  tree counter = make_ssa_name (integer_type (), gimple_build_nop ());
  tree holds = condition (counter);
  tree goes_on = compare (LT_EXPR, counter, last.value);
  tree next = convert (
      integer_type (),
      binary (PLUS_EXPR, sizetype, convert (sizetype, counter), size_one_node));
  end_test (holds, repetition{ { { counter, first.value, next } }, goes_on });
}

tree
test_sequence::convert (tree type, tree value)
{
  return gimple_convert (&m_open, m_location, type, value);
}

tree
test_sequence::binary (tree_code code, tree type, tree a, tree b)
{
  if (code == MULT_EXPR && !CONSTANT_CLASS_P (a) && !CONSTANT_CLASS_P (b))
    m_needs_library |= !has_instruction (MULT);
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
  m_cannot_pass |= absu_hwi (value) > greatest_integer ();
  return { build_int_cst (integer_type (), value), absu_hwi (value) };
}

/* Tests only the ends that the type of VALUE leaves in doubt.  */
integer
test_sequence::within (tree value, int64_t least, int64_t greatest)
{
  tree type = TREE_TYPE (value);
  const signop sign = TYPE_SIGN (type);
  const unsigned bits = TYPE_PRECISION (type);
  greatest = std::min<int64_t> (greatest, greatest_integer ());
  least = std::max (least, -int64_t (greatest_integer ()) - 1);
  if (widest_int::from (wi::min_value (bits, sign), sign) < least)
    require (compare (GE_EXPR, value, build_int_cst (type, least)));
  if (widest_int::from (wi::max_value (bits, sign), sign) > greatest)
    require (compare (LE_EXPR, value, build_int_cst (type, greatest)));

  tree wide = convert (integer_type (), value);
  if (TREE_CODE (wide) == INTEGER_CST && !m_cannot_pass)
    return constant (tree_to_shwi (wide));
  return { wide, std::max (absu_hwi (least), absu_hwi (greatest)) };
}

/* A CODE B, a sum, difference or product that is at most BOUND in size.  */
integer
test_sequence::arithmetic (tree_code code, integer a, integer b,
                           const widest_int &bound)
{
  tree type = integer_type ();
  if (wi::leu_p (bound, greatest_integer ()))
    {
      tree left = convert (sizetype, a.value);
      tree right = convert (sizetype, b.value);
      return { convert (type, binary (code, sizetype, left, right)),
               bound.to_uhwi () };
    }

  /* GCC expands these inline, by halves if it has no wider product.  */
  m_needs_library |= code == MULT_EXPR && !has_instruction (MULT);
  tree pair = gimple_build (&m_open, m_location,
                            code == PLUS_EXPR    ? CFN_ADD_OVERFLOW
                            : code == MINUS_EXPR ? CFN_SUB_OVERFLOW
                                                 : CFN_MUL_OVERFLOW,
                            build_complex_type (type), a.value, b.value);
  tree result = gimple_build (&m_open, m_location, REALPART_EXPR, type, pair);
  require (compare (
      EQ_EXPR, gimple_build (&m_open, m_location, IMAGPART_EXPR, type, pair),
      build_zero_cst (type)));
  return { result, greatest_integer () + 1 };
}

integer
test_sequence::sum (integer a, integer b)
{
  if (a.bound == 0 || b.bound == 0)
    return a.bound == 0 ? b : a;
  return arithmetic (PLUS_EXPR, a, b, widest_int (a.bound) + b.bound);
}

integer
test_sequence::difference (integer a, integer b)
{
  return b.bound == 0
             ? a
             : arithmetic (MINUS_EXPR, a, b, widest_int (a.bound) + b.bound);
}

integer
test_sequence::product (integer a, integer b)
{
  if (integer_onep (a.value) || integer_onep (b.value))
    return integer_onep (a.value) ? b : a;
  return arithmetic (MULT_EXPR, a, b, widest_int (a.bound) * b.bound);
}

/* The least integer has no absolute value of its own type.  */
integer
test_sequence::absolute (integer a)
{
  tree size = gimple_build (&m_open, m_location, ABSU_EXPR, sizetype, a.value);
  return a.bound > greatest_integer ()
             ? within (size, 0, INT64_MAX)
             : integer{ convert (integer_type (), size), a.bound };
}

/* Long division in base 2, of values of type sizetype.  */
std::pair<tree, tree>
test_sequence::divide_by_bits (tree dividend, tree divisor)
{
  end_test (boolean_true_node);
  auto fresh = [] { return make_ssa_name (sizetype, gimple_build_nop ()); };
  variable bit{ fresh (), size_int (TYPE_PRECISION (sizetype) - 1), NULL_TREE };
  variable quotient{ fresh (), size_zero_node, NULL_TREE };
  variable rest{ fresh (), dividend, NULL_TREE };

  /* Shifting the remainder down, and not the divisor up, cannot overflow.  */
  tree top = binary (RSHIFT_EXPR, sizetype, rest.now, bit.now);
  tree fits = convert (sizetype, compare (GE_EXPR, top, divisor));
  tree mask = binary (MINUS_EXPR, sizetype, size_zero_node, fits);
  tree taken = binary (BIT_AND_EXPR, sizetype, divisor, mask);
  rest.next = binary (MINUS_EXPR, sizetype, rest.now,
                      binary (LSHIFT_EXPR, sizetype, taken, bit.now));
  quotient.next = binary (BIT_IOR_EXPR, sizetype, quotient.now,
                          binary (LSHIFT_EXPR, sizetype, fits, bit.now));
  bit.next = binary (MINUS_EXPR, sizetype, bit.now, size_one_node);
  tree goes_on = compare (NE_EXPR, bit.now, size_zero_node);
  end_test (boolean_true_node, repetition{ { bit, quotient, rest }, goes_on });
  return { quotient.next, rest.next };
}

/* Nothing here is a signed division, which could overflow or call libgcc.  */
std::pair<tree, tree>
test_sequence::divide (tree dividend, tree divisor)
{
  tree type = integer_type ();
  if (integer_pow2p (divisor))
    {
      tree shift = build_int_cst (integer_type_node, tree_log2 (divisor));
      tree quotient = binary (RSHIFT_EXPR, type, dividend, shift);
      return { quotient,
               binary (BIT_AND_EXPR, type, dividend,
                       build_int_cst (type, tree_to_shwi (divisor) - 1)) };
    }

  /* For a negative x, floor (x / d) is ~(~x / d).  */
  tree top = build_int_cst (integer_type_node, TYPE_PRECISION (type) - 1);
  tree sign = convert (sizetype, binary (RSHIFT_EXPR, type, dividend, top));
  auto flipped = [&] (tree value) {
    return binary (BIT_XOR_EXPR, sizetype, value, sign);
  };
  tree a = flipped (convert (sizetype, dividend));
  tree b = convert (sizetype, divisor);
  const auto [quotient, rest]
      = can_divide () || (CONSTANT_CLASS_P (a) && CONSTANT_CLASS_P (b))
            ? std::pair{ binary (TRUNC_DIV_EXPR, sizetype, a, b),
                         binary (TRUNC_MOD_EXPR, sizetype, a, b) }
            : divide_by_bits (a, b);
  tree borrowed = binary (BIT_AND_EXPR, sizetype, b, sign);
  tree remainder = binary (PLUS_EXPR, sizetype, flipped (rest), borrowed);
  return { convert (type, flipped (quotient)), convert (type, remainder) };
}

tree
test_sequence::quotient (tree value, int64_t divisor)
{
  const auto [result, remainder] = divide (value, constant (divisor).value);
  require (compare (EQ_EXPR, remainder, constant (0).value));
  return result;
}

integer
test_sequence::bounded (tree_code code, integer a, integer b)
{
  if (code == FLOOR_DIV_EXPR)
    return { divide (a.value, b.value).first, a.bound };
  if (code == FLOOR_MOD_EXPR)
    return { divide (a.value, b.value).second, b.bound };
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
