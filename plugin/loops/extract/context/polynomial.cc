#include "loops/extract/context/polynomial.h"

namespace peepx::loops::modelling
{

namespace
{

/* Repeated squaring would otherwise take exponential time and memory.  */
constexpr size_t max_degree = 12;
constexpr size_t max_terms = 128;

} // namespace

/* A coefficient of INT64_MIN counts as too large, as it cannot be negated.  */
void
polynomial::add (const monomial &symbols, int64_t factor)
{
  const auto total
      = int64_t (uint64_t (factor) + uint64_t (coefficient (symbols)));
  if (total == INT64_MIN || symbols.size () > max_degree
      || m_terms.size () > max_terms)
    m_is_too_large = true;
  else if ((m_terms[symbols] = total) == 0)
    m_terms.erase (symbols);
}

unsigned
polynomial::degree () const
{
  return m_terms.empty () ? 0 : m_terms.begin ()->first.size ();
}

int64_t
polynomial::coefficient (const monomial &symbols) const
{
  const auto term = m_terms.find (symbols);
  return term == m_terms.end () ? 0 : term->second;
}

std::optional<int64_t>
polynomial::as_constant () const
{
  if (degree () > 0 || m_is_too_large)
    return std::nullopt;
  return constant_term ();
}

std::optional<symbol_id>
polynomial::as_symbol () const
{
  if (m_terms.size () != 1 || degree () != 1 || m_terms.begin ()->second != 1)
    return std::nullopt;
  return m_terms.begin ()->first[0];
}

int64_t
polynomial::content () const
{
  int64_t result = 0;
  for (const auto &[symbols, factor] : m_terms)
    result = gcd (result, factor);
  return result;
}

bool
polynomial::mentions (const std::function<bool (symbol_id)> &is_wanted) const
{
  for (const auto &[symbols, factor] : m_terms)
    if (std::any_of (symbols.begin (), symbols.end (), is_wanted))
      return true;
  return false;
}

std::optional<polynomial>
polynomial::divided_by (int64_t divisor) const
{
  if (divisor == 0 || content () % divisor != 0)
    return std::nullopt;
  polynomial result = *this;
  for (auto &[symbols, factor] : result.m_terms)
    factor /= divisor;
  return result;
}

std::optional<polynomial>
polynomial::divided_by_term (const polynomial &divisor) const
{
  if (divisor.m_terms.size () != 1 || m_is_too_large)
    return std::nullopt;
  const auto &[taken, coefficient] = *divisor.m_terms.begin ();
  polynomial result;
  for (const auto &[symbols, factor] : m_terms)
    {
      monomial rest;
      std::set_difference (symbols.begin (), symbols.end (), taken.begin (),
                           taken.end (), std::back_inserter (rest));
      if (rest.size () + taken.size () != symbols.size ())
        return std::nullopt;
      result.add (rest, factor);
    }
  return result.divided_by (coefficient);
}

polynomial
polynomial::modulo (unsigned bits) const
{
  polynomial result;
  result.m_is_too_large = m_is_too_large;
  for (const auto &[symbols, factor] : m_terms)
    result.add (symbols, sext_hwi (factor, bits));
  return result;
}

polynomial
polynomial::with (symbol_id symbol, const polynomial &replacement) const
{
  polynomial result;
  result.m_is_too_large = m_is_too_large;
  for (const auto &[symbols, factor] : m_terms)
    {
      polynomial term = factor;
      for (const symbol_id each : symbols)
        term = term * (each == symbol ? replacement : of (each));
      result += term;
    }
  return result;
}

polynomial
polynomial::operator+ (const polynomial &other) const
{
  polynomial result = *this;
  result.m_is_too_large |= other.m_is_too_large;
  for (const auto &[symbols, factor] : other.m_terms)
    result.add (symbols, factor);
  return result;
}

polynomial
polynomial::operator* (const polynomial &other) const
{
  polynomial result;
  result.m_is_too_large = m_is_too_large || other.m_is_too_large;
  for (const auto &[left, left_factor] : m_terms)
    for (const auto &[right, right_factor] : other.m_terms)
      {
        monomial symbols;
        std::merge (left.begin (), left.end (), right.begin (), right.end (),
                    std::back_inserter (symbols));
        result.add (symbols,
                    int64_t (uint64_t (left_factor) * uint64_t (right_factor)));
      }
  return result;
}

} // namespace peepx::loops::modelling
