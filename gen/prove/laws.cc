#include "prove/laws.h"

namespace peepx::prove
{

namespace
{

// The quotient and the remainder of the operands of a division.
struct division_terms
{
  explicit division_terms (const term &division)
      : a (division.arg (0)), b (division.arg (1)),
        is_signed (kind_of (division) == Z3_OP_BSDIV
                   || kind_of (division) == Z3_OP_BSREM),
        quotient (is_signed ? a / b : z3::udiv (a, b)),
        remainder (is_signed ? z3::srem (a, b) : z3::urem (a, b))
  {
  }

  term wide (const term &t) const
  {
    return resize (t, 2 * width_of (t), is_signed);
  }

  // What ties the two together.
  term law () const;

  // A multiple of the divisor by FACTOR is divided exactly.
  term law_of_multiple (const term &factor) const
  {
    return z3::implies (b != 0 && wide (factor) * wide (b) == wide (a),
                        quotient == factor && remainder == 0);
  }

  term a, b;
  bool is_signed;
  term quotient, remainder;
};

term
division_terms::law () const
{
  const term exact = wide (quotient) * wide (b) == wide (a) - wide (remainder);
  const term wrapping = remainder == a - quotient * b;
  if (!is_signed)
    return wrapping && exact && z3::ule (remainder, a)
           && z3::implies (z3::ult (a, b), quotient == 0 && remainder == a)
           && (b == 0 || (z3::ult (remainder, b) && z3::ule (quotient, a)));
  const auto size = [] (const term &t) { return z3::ite (t < 0, -t, t); };
  return wrapping && (exact || (b == -1 && a != 0 && a == -a))
         && z3::ule (size (remainder), size (a))
         && z3::implies (z3::ult (size (a), size (b)),
                         quotient == 0 && remainder == a)
         && (remainder == 0 || (remainder < 0) == (a < 0))
         && (b == 0 || z3::ult (size (remainder), size (b)));
}

bool
is_widening_product (const term &t)
{
  const auto extends = [&] (unsigned n) {
    return kind_of (t.arg (n)) == Z3_OP_SIGN_EXT
           || kind_of (t.arg (n)) == Z3_OP_ZERO_EXT;
  };
  return kind_of (t) == Z3_OP_BMUL && is_hard (t) && extends (0) && extends (1)
         && width_of (t.arg (0).arg (0)) == width_of (t.arg (1).arg (0));
}

} // namespace

bool
is_hard (const term &t)
{
  Z3_decl_kind kind = kind_of (t);
  return (kind == Z3_OP_BMUL || kind == Z3_OP_BSDIV || kind == Z3_OP_BUDIV
          || kind == Z3_OP_BSREM || kind == Z3_OP_BUREM)
         && t.num_args () == 2 && !t.arg (0).is_numeral ()
         && !t.arg (1).is_numeral ();
}

bool
is_division (const term &t)
{
  const Z3_decl_kind kind = kind_of (t);
  if (kind != Z3_OP_BSDIV && kind != Z3_OP_BUDIV && kind != Z3_OP_BSREM
      && kind != Z3_OP_BUREM)
    return false;
  return !t.arg (1).is_numeral ()
         || !((t.arg (1) & (t.arg (1) - 1)) == 0).simplify ().is_true ();
}

bool
is_remainder (const term &t)
{
  return kind_of (t) == Z3_OP_BSREM || kind_of (t) == Z3_OP_BUREM;
}

term
by_its_quotient (const term &remainder)
{
  const division_terms terms (remainder);
  return terms.a - terms.quotient * terms.b;
}

term
with_laws (const term &formula)
{
  term result = formula;
  const std::vector<term> divisions = parts_of (formula, is_division);
  for (const term &division : divisions)
    result = result && division_terms (division).law ();
  const auto is_product = [] (const term &t) {
    return kind_of (t) == Z3_OP_BMUL && t.num_args () == 2;
  };
  for (const term &product : parts_of (result, is_product))
    for (const term &division : divisions)
      for (unsigned n = 0; n < 2; ++n)
        if (const division_terms terms (division);
            z3::eq (product.arg (n), terms.b)
            && !z3::eq (product.arg (1 - n), terms.quotient))
          result = result && terms.law_of_multiple (product.arg (1 - n));
  for (const term &product : parts_of (formula, is_widening_product))
    {
      const term a = product.arg (0).arg (0), b = product.arg (1).arg (0);
      result = result && resize (product, width_of (a), false) == a * b;
    }
  for (const term &product : parts_of (result, is_hard))
    if (kind_of (product) == Z3_OP_BMUL)
      result = result && product == product.arg (1) * product.arg (0);
  return result;
}

} // namespace peepx::prove
