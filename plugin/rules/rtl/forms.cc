#include "rules/rtl/forms.h"

namespace peepx::rules
{
namespace
{

bool
is_plain_integer (const_rtx x)
{
  return SCALAR_INT_MODE_P (GET_MODE (x))
         && HWI_COMPUTABLE_MODE_P (GET_MODE (x));
}

// Whether X is (CODE VALUE CONSTANT).
bool
has_constant (const_rtx x, rtx_code code)
{
  return GET_CODE (x) == code && CONST_INT_P (XEXP (x, 1))
         && is_plain_integer (x);
}

rtx
by_constant (rtx_code code, machine_mode mode, rtx value,
             unsigned HOST_WIDE_INT constant)
{
  return gen_rtx_fmt_ee (code, mode, value, gen_int_mode (constant, mode));
}

// How far from the rule's own spelling a pattern is taken.  Outside an address,
// some back ends scale by a shift and others by a product.
enum class spelling
{
  as_written,
  with_shifts,
  with_products
};

rtx
without_neutral_step (rtx x)
{
  const bool is_neutral
      = has_constant (x, MULT)
            ? XEXP (x, 1) == const1_rtx
            : (has_constant (x, PLUS) || has_constant (x, ASHIFT))
                  && XEXP (x, 1) == const0_rtx;
  return is_neutral ? XEXP (x, 0) : x;
}

// X, whose operands are in GCC's form already.
rtx
in_gcc_form (rtx x, rtx_code scaling)
{
  const machine_mode mode = GET_MODE (x);
  if (COMPARISON_P (x) && CONST_INT_P (XEXP (x, 0))
      && is_plain_integer (XEXP (x, 1)))
    return gen_rtx_fmt_ee (swap_condition (GET_CODE (x)), mode, XEXP (x, 1),
                           XEXP (x, 0));
  if (COMMUTATIVE_ARITH_P (x) && is_plain_integer (x)
      && swap_commutative_operands_p (XEXP (x, 0), XEXP (x, 1)))
    std::swap (XEXP (x, 0), XEXP (x, 1));
  if (has_constant (x, MINUS))
    x = by_constant (PLUS, mode, XEXP (x, 0), -UINTVAL (XEXP (x, 1)));
  if (rtx inner = has_constant (x, PLUS) ? XEXP (x, 0) : NULL_RTX;
      inner && has_constant (inner, PLUS))
    x = by_constant (PLUS, mode, XEXP (inner, 0),
                     UINTVAL (XEXP (inner, 1)) + UINTVAL (XEXP (x, 1)));
  return read_as (scaling, x);
}

// Changes X in place where it can.
rtx
spelt (rtx x, spelling how, bool is_in_address)
{
  if (CONSTANT_P (x))
    return x;
  const char *const format = GET_RTX_FORMAT (GET_CODE (x));
  const bool leads_to_address
      = MEM_P (x)
        || (is_in_address && GET_RTX_CLASS (GET_CODE (x)) != RTX_AUTOINC);
  for (int i = 0; format[i]; i++)
    if (format[i] == 'e')
      XEXP (x, i) = spelt (XEXP (x, i), how, leads_to_address);
    else if (format[i] == 'E')
      for (int j = 0; j < XVECLEN (x, i); j++)
        XVECEXP (x, i, j) = spelt (XVECEXP (x, i, j), how, leads_to_address);

  if (how != spelling::as_written)
    x = in_gcc_form (
        x, is_in_address || how == spelling::with_products ? MULT : ASHIFT);
  return is_in_address ? without_neutral_step (x) : x;
}

} // namespace

rtx
with_offset (rtx x)
{
  return has_constant (x, PLUS) || !is_plain_integer (x) || side_effects_p (x)
             ? x
             : by_constant (PLUS, GET_MODE (x), x, 0);
}

rtx
with_addend (rtx x, HOST_WIDE_INT addend)
{
  if (!has_constant (x, PLUS) || has_constant (XEXP (x, 0), PLUS))
    return x;
  const machine_mode mode = GET_MODE (x);
  rtx rest
      = by_constant (PLUS, mode, XEXP (x, 0), UINTVAL (XEXP (x, 1)) - addend);
  return by_constant (PLUS, mode, rest, addend);
}

rtx
with_scale (rtx x)
{
  return has_constant (x, MULT) || has_constant (x, ASHIFT)
                 || !is_plain_integer (x)
             ? x
             : by_constant (MULT, GET_MODE (x), x, 1);
}

rtx
read_as (rtx_code code, rtx x)
{
  const rtx_code other = code == MINUS ? PLUS : code == MULT ? ASHIFT : MULT;
  if (!has_constant (x, other))
    return x;
  const scalar_int_mode mode = as_a<scalar_int_mode> (GET_MODE (x));
  const unsigned HOST_WIDE_INT constant = UINTVAL (XEXP (x, 1));
  if (code == MINUS)
    return by_constant (MINUS, mode, XEXP (x, 0), -constant);
  if (code == MULT)
    return constant < GET_MODE_PRECISION (mode) ? by_constant (
               MULT, mode, XEXP (x, 0), HOST_WIDE_INT_1U << constant)
                                                : x;
  const int count = exact_log2 (constant & GET_MODE_MASK (mode));
  return count >= 0 ? by_constant (ASHIFT, mode, XEXP (x, 0), count) : x;
}

void
respell (rtx_insn *insn, bool (*is_valid) (rtx_insn *))
{
  rtx written = PATTERN (insn);
  for (const spelling how :
       { spelling::as_written, spelling::with_shifts, spelling::with_products })
    {
      PATTERN (insn) = spelt (copy_rtx (written), how, false);
      INSN_CODE (insn) = -1;
      if (is_valid (insn))
        return;
    }
  PATTERN (insn) = written;
  INSN_CODE (insn) = -1;
}

} // namespace peepx::rules
