/* Takes isl's sets to plain inequalities, and those to index expressions.  */

#pragma once

#include "loops/schedule/ast/inequalities.h"
#include "loops/schedule/ast/symbols.h"

namespace peepx::loops
{

/* Says which symbol each variable of some inequalities is.  */
class variable_table
{
public:
  /* The first variables are COUNTERS.  Parameters are added as they are met. */
  variable_table (symbol_table &symbols, std::vector<symbol> counters)
      : m_symbols (symbols), m_names (std::move (counters))
  {
  }

  symbol name (unsigned variable) const { return m_names[variable]; }

  /* The constraints of SET, whose dimension ORDER[V] is variable V.  Nothing if
     it has a division, or numbers or variables beyond the limits.  */
  std::optional<inequalities> read (const isl::basic_set &set,
                                    const std::vector<unsigned> &order);

  index_expr value (const inequality &function) const;
  /* Whether FUNCTION is zero if IS_EQUATION, or else at least that.  */
  index_expr test (const inequality &function, bool is_equation) const;
  /* The least or the greatest value that LIMIT allows VARIABLE.  */
  index_expr bound (inequality limit, unsigned variable) const;

private:
  unsigned variable_of (const char *parameter);

  symbol_table &m_symbols;
  std::vector<symbol> m_names;
};

} // namespace peepx::loops
