#include "loops/check/tests.h"

#include "loops/target.h"

namespace peepx::loops::modelling
{

namespace
{

const requirement no_overflow{ requirement::kind::no_overflow };

/* Every result is at most this in size, or else has been tested.  */
uint64_t
greatest_integer ()
{
  return tree_to_uhwi (TYPE_MAX_VALUE (test_sequence::integer_type ()));
}

/* RV32I, for one, has none.  */
bool
has_multiply_instruction ()
{
  return have_insn_for (MULT, TYPE_MODE (sizetype)) != 0;
}

/* The result of CODE on A and B together with whether it overflowed, as the two
   parts of a complex number.  GCC expands that inline.  */
tree
with_overflow (gimple_builder &out, tree_code code, tree a, tree b)
{
  gimple_seq statements = nullptr;
  tree pair = gimple_build (&statements,
                            code == PLUS_EXPR    ? CFN_ADD_OVERFLOW
                            : code == MINUS_EXPR ? CFN_SUB_OVERFLOW
                                                 : CFN_MUL_OVERFLOW,
                            build_complex_type (test_sequence::integer_type ()),
                            a, b);
  out.add (statements);
  return pair;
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

/* Closes the open statements with CONDITION.  */
void
test_sequence::end_test (tree condition, std::optional<requirement> why,
                         std::optional<repetition> repeats)
{
  m_tests.push_back (
      { m_out.take (), condition, std::move (why), std::move (repeats) });
}

void
test_sequence::add_copy (gassign *copy, location_t source)
{
  const location_t nest = m_out.location ();
  if (LOCATION_LOCUS (source) > BUILTINS_LOCATION)
    m_out.set_location (source);
  m_out.add (copy);
  m_out.set_location (nest);
}

std::vector<test_sequence::test>
test_sequence::release ()
{
  end_test (boolean_true_node);
  return std::exchange (m_tests, {});
}

/* A test that is known to pass is left out.  One that is known to fail dooms
   the region, which the caller learns from cannot_pass.  */
void
test_sequence::require (tree condition, const requirement &why)
{
  if (integer_zerop (condition))
    m_cannot_pass = true;
  else if (TREE_CODE (condition) != INTEGER_CST)
    end_test (condition, why);
}

void
test_sequence::require_either (tree first, const std::function<tree ()> &second,
                               const requirement &why)
{
  if (TREE_CODE (first) == INTEGER_CST)
    return require (integer_zerop (first) ? second () : first, why);
  const size_t shortcut = m_tests.size ();
  end_test (first);
  end_test (second (), why);
  m_tests[shortcut].skips = m_tests.size () - shortcut - 1;
}

std::vector<requirement>
test_sequence::requirements () const
{
  std::vector<requirement> all;
  for (const test &each : m_tests)
    if (each.why)
      all.push_back (*each.why);
  return all;
}

/* An empty asm, which costs at most a move.  */
tree
test_sequence::opaque (tree value)
{
  tree type = TREE_TYPE (value);
  if (TREE_CODE (value) != SSA_NAME || TYPE_PRECISION (type) > BITS_PER_WORD
      || !type_has_mode_precision_p (type))
    return value;
  auto operand = [] (std::string_view constraint, tree name) {
    vec<tree, va_gc> *list = nullptr;
    tree letters = build_string (constraint.size () + 1, constraint.data ());
    vec_safe_push (
        list, build_tree_list (build_tree_list (NULL_TREE, letters), name));
    return list;
  };
  tree copy = make_ssa_name (TYPE_MAIN_VARIANT (type));
  gasm *statement = gimple_build_asm_vec (
      "", operand ("0", value), operand ("=r", copy), nullptr, nullptr);
  SSA_NAME_DEF_STMT (copy) = statement;
  m_out.add (statement);
  return copy;
}

/* The loop must be a test of its own, so what is open is closed first.  */
void
test_sequence::require_each (integer first, integer last,
                             const std::function<tree (tree)> &condition,
                             const requirement &why)
{
  end_test (boolean_true_node);
  tree counter = make_ssa_name (integer_type (), gimple_build_nop ());
  tree holds = condition (counter);
  tree goes_on = compare (LT_EXPR, counter, last.value);
  tree next = convert (
      integer_type (),
      binary (PLUS_EXPR, sizetype, convert (sizetype, counter), size_one_node));
  end_test (holds, why,
            repetition{ { { counter, first.value, next } }, goes_on });
}

/* GCC multiplies by a constant with shifts and additions.  */
tree
test_sequence::binary (tree_code code, tree type, tree a, tree b)
{
  if (code == MULT_EXPR && !CONSTANT_CLASS_P (a) && !CONSTANT_CLASS_P (b))
    m_needs_library |= !has_multiply_instruction ();
  return m_out.fold (code, type, a, b);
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
    require (compare (GE_EXPR, value, build_int_cst (type, least)),
             no_overflow);
  if (widest_int::from (wi::max_value (bits, sign), sign) > greatest)
    require (compare (LE_EXPR, value, build_int_cst (type, greatest)),
             no_overflow);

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
  /* It cannot overflow.  Unsigned arithmetic keeps -ftrapv and the sanitizers
     from testing that again.  */
  if (wi::leu_p (bound, greatest_integer ()))
    {
      tree left = convert (sizetype, a.value);
      tree right = convert (sizetype, b.value);
      return { convert (type, binary (code, sizetype, left, right)),
               bound.to_uhwi () };
    }

  /* GCC expands these inline, by halves if it has no wider product.  */
  m_needs_library |= code == MULT_EXPR && !has_multiply_instruction ();
  tree pair = with_overflow (m_out, code, a.value, b.value);
  tree result = m_out.fold (REALPART_EXPR, type, pair);
  require (compare (EQ_EXPR, m_out.fold (IMAGPART_EXPR, type, pair),
                    build_zero_cst (type)),
           no_overflow);
  return { result, greatest_integer () + 1 };
}

/* Adding 0 and multiplying by 1 are left out here, rather than by the folder,
   so that they do not raise the bound and bring a needless test.  */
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

/* The most negative integer has no signed absolute value, so it fails a test.
 */
integer
test_sequence::absolute (integer a)
{
  tree size = m_out.fold (ABSU_EXPR, sizetype, a.value);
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
  /* A test has no branch inside, so the subtraction is masked.  */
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
  end_test (boolean_true_node, {},
            repetition{ { bit, quotient, rest }, goes_on });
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
      = has_divide_instruction ()
                || (CONSTANT_CLASS_P (a) && CONSTANT_CLASS_P (b))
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
  require (compare (EQ_EXPR, remainder, constant (0).value),
           { requirement::kind::whole_elements });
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
  return { m_out.fold (COND_EXPR, integer_type (), condition, a.value, b.value),
           std::max (a.bound, b.bound) };
}

} // namespace peepx::loops::modelling
