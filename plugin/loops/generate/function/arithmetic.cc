/* Arithmetic on counters and bounds.  */

#include "loops/generate/function/builder.h"

#include "loops/target.h"

/* Its header is not one that a plugin can include.  */
int can_mult_highpart_p (machine_mode, bool);

namespace peepx::loops
{
namespace
{

/* Whether GCC would call libgcc for CODE with DIVISOR, as it does on Cortex-M0
   and ARMv7-A.  A program that never divides may not be linked with it.  GCC
   divides by a constant by multiplying, if it can have the high half.  */
bool
needs_library (tree_code code, tree divisor)
{
  return (code == TRUNC_DIV_EXPR || code == FLOOR_DIV_EXPR
          || code == TRUNC_MOD_EXPR)
         && !has_divide_instruction () && !integer_pow2p (divisor)
         && !(CONSTANT_CLASS_P (divisor)
              && can_mult_highpart_p (TYPE_MODE (index_type ()), false));
}

} // namespace

/* Long division in base 2.  It is slow, but runs once for a whole loop.  */
tree
function_builder::divide_bit_by_bit (tree_code code, tree dividend,
                                     tree divisor)
{
  tree zero = index_constant (0), one = index_constant (1);
  if (CONSTANT_CLASS_P (dividend) && CONSTANT_CLASS_P (divisor))
    return fold (code, index_type (), dividend, divisor);
  /* Rounded down, -N / D is -((N + D - 1) / D).  */
  tree is_negative = compare (LT_EXPR, dividend, zero);
  tree bias = code == FLOOR_DIV_EXPR ? sum (divisor, -1) : zero;
  tree rest = variable (index_type ()), quotient = variable (index_type ());
  store (rest, select (is_negative, difference (bias, dividend), dividend));
  store (quotient, zero);
  tree top = index_constant (TYPE_PRECISION (index_type ()) - 2);
  count (zero, top, one, loop_kind::brief, [&] (tree done) {
    tree bit = difference (top, done), left = assign (rest);
    /* To shift the divisor up before this test could overflow.  */
    branch (
        compare (GE_EXPR, arithmetic (RSHIFT_EXPR, left, bit), divisor), [&] {
          store (rest,
                 difference (left, arithmetic (LSHIFT_EXPR, divisor, bit)));
          store (quotient,
                 sum (assign (quotient), arithmetic (LSHIFT_EXPR, one, bit)));
        });
  });
  tree size = assign (code == TRUNC_MOD_EXPR ? rest : quotient);
  return select (is_negative, difference (zero, size), size);
}

tree
function_builder::arithmetic (tree_code code, tree a, tree b)
{
  return needs_library (code, b) ? divide_bit_by_bit (code, a, b)
                                 : fold (code, index_type (), a, b);
}

tree
function_builder::scale (tree a, std::int64_t factor)
{
  return arithmetic (MULT_EXPR, a, index_constant (factor));
}

/* The usual (N + D - 1) / D could overflow.  */
tree
function_builder::divide_up (tree dividend, tree divisor)
{
  tree less = arithmetic (MAX_EXPR, sum (dividend, -1), index_constant (0));
  return sum (arithmetic (TRUNC_DIV_EXPR, less, divisor), 1);
}

tree
function_builder::select (tree condition, tree then, tree otherwise)
{
  return fold (COND_EXPR, index_type (), condition, then, otherwise);
}

tree
function_builder::compare (tree_code code, tree a, tree b)
{
  return fold (code, boolean_type_node, a, b);
}

tree
function_builder::both (tree a, tree b)
{
  return fold (BIT_AND_EXPR, boolean_type_node, a, b);
}

} // namespace peepx::loops
