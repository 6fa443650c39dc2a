/* Polynomials with integer coefficients over numbered symbols: the form in
   which counters, bounds and addresses are held until they prove affine.
   Coefficients wrap at 64 bits, as GCC's do: it writes a[i - 1] with the offset
   (i + 4611686018427387903) * 4.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops::modelling
{

using symbol_id = unsigned;

/* A product of symbols, sorted, with repeats for powers.  */
using monomial = std::vector<symbol_id>;

class polynomial
{
public:
  /* Orders monomials by falling degree.  */
  struct higher_first
  {
    bool operator() (const monomial &a, const monomial &b) const
    {
      return a.size () != b.size () ? a.size () > b.size () : a > b;
    }
  };
  using term_map = std::map<monomial, int64_t, higher_first>;

  polynomial (int64_t constant = 0) { add ({}, constant); }
  polynomial (const monomial &symbols, int64_t factor)
  {
    add (symbols, factor);
  }
  static polynomial of (symbol_id symbol) { return { monomial{ symbol }, 1 }; }

  /* No coefficient is zero.  */
  const term_map &terms () const { return m_terms; }
  /* It grew out of bounds, and the terms mean nothing.
     Every polynomial computed from this one is the same.  */
  bool is_too_large () const { return m_is_too_large; }

  unsigned degree () const;
  int64_t coefficient (const monomial &symbols) const;
  int64_t constant_term () const { return coefficient ({}); }
  std::optional<int64_t> as_constant () const;
  /* Its one symbol, if it is nothing but that.  */
  std::optional<symbol_id> as_symbol () const;
  /* The greatest common divisor of the coefficients; 0 if there are none.  */
  int64_t content () const;
  bool mentions (const std::function<bool (symbol_id)> &is_wanted) const;

  /* The quotient, if DIVISOR divides every coefficient.  */
  std::optional<polynomial> divided_by (int64_t divisor) const;
  /* Likewise for a DIVISOR of one term, which may hold symbols.  */
  std::optional<polynomial> divided_by_term (const polynomial &divisor) const;
  /* With the smallest coefficients that are the same modulo 2^BITS.  */
  polynomial modulo (unsigned bits) const;
  polynomial with (symbol_id symbol, const polynomial &replacement) const;

  polynomial operator+ (const polynomial &other) const;
  polynomial operator* (const polynomial &other) const;
  polynomial operator- () const { return *this * -1; }
  polynomial operator- (const polynomial &other) const
  {
    return *this + -other;
  }
  polynomial &operator+= (const polynomial &other)
  {
    return *this = *this + other;
  }
  polynomial &operator-= (const polynomial &other)
  {
    return *this = *this - other;
  }
  bool operator== (const polynomial &other) const
  {
    return m_terms == other.m_terms;
  }

private:
  void add (const monomial &symbols, int64_t factor);

  term_map m_terms;
  bool m_is_too_large = false;
};

} // namespace peepx::loops::modelling
