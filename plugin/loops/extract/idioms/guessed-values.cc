/* Gives a stride or a window the value that survey/usual-values.h has guessed
   for this version of the region.

     in[y * stride + v]           in[2 * y + v], if stride == 2
     in[c + o / size * n]         in[c], if 0 <= o < size
     out[i] = f (in[i])           out[i] = f (out[i]), if in == out  */

#include "loops/extract/idioms/idioms.h"
#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

class guessed_values : public source_idiom
{
public:
  explicit guessed_values (const idiom_environment &around)
      : source_idiom (around), m_guessed (around.guessed)
  {
  }
  std::optional<evolution> value_of (tree name) override;
  std::optional<int64_t> usual_value (tree name, const polynomial &symbol,
                                      bool is_new) override;
  void refine (tree reference, address &place) override;

private:
  const usual_values &m_guessed;
  /* The versions of the names whose values the check will confirm.  */
  std::set<unsigned> m_assumed;
};

std::optional<evolution>
guessed_values::value_of (tree name)
{
  const auto guess = m_guessed.numbers.find (SSA_NAME_VERSION (name));
  gassign *stmt = assignment_of (name);
  if (guess == m_guessed.numbers.end () || guess->second != 0 || !stmt
      || gimple_assign_rhs_code (stmt) != TRUNC_DIV_EXPR)
    return std::nullopt;
  const isl::set domain = m_domains.domain_of (gimple_bb (stmt));
  tree dividend = gimple_assign_rhs1 (stmt);
  const auto above = domain ? m_conditions.where (
                         GE_EXPR, dividend, gimple_assign_rhs2 (stmt), stmt)
                            : std::nullopt;
  const auto below
      = above ? m_conditions.where (LT_EXPR, dividend,
                                    build_zero_cst (TREE_TYPE (dividend)), stmt)
              : std::nullopt;
  if (!below)
    return std::nullopt;
  m_assumptions.exclude (isl_set_intersect (
      isl_set_union (above->copy (), below->copy ()), domain.copy ()));
  return evolution{ 0, true };
}

std::optional<int64_t>
guessed_values::usual_value (tree name, const polynomial &symbol, bool)
{
  if (TREE_CODE (name) != SSA_NAME)
    return std::nullopt;
  const auto guess = m_guessed.numbers.find (SSA_NAME_VERSION (name));
  if (guess == m_guessed.numbers.end ())
    return std::nullopt;
  if (m_assumed.insert (guess->first).second)
    m_assumptions.assume_zero (symbol - guess->second);
  return guess->second;
}

void
guessed_values::refine (tree reference, address &place)
{
  if (!m_guessed.same_pointers || TREE_CODE (reference) != MEM_REF)
    return;
  const auto [input, output] = *m_guessed.same_pointers;
  const polynomial from = m_symbols.symbol_for (input);
  const polynomial to = m_symbols.symbol_for (output);
  if (m_assumed.insert (SSA_NAME_VERSION (input)).second)
    m_assumptions.assume_zero (m_symbols.derived_parameter (from - to, 1));
  place.bytes = place.bytes.with (*from.as_symbol (), to);
}

} // namespace

std::unique_ptr<idiom>
make_guessed_values (const idiom_environment &around)
{
  return std::make_unique<guessed_values> (around);
}

} // namespace peepx::loops::modelling
