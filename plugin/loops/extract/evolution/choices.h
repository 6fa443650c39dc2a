/* Integers that a test picks from several sums.

     x > 0 ? at - 1 : at           at + p, where p is -1 if x > 0, and else 0
     x + (x < n - 1)               x + p, likewise
     (i + 1) % n                   i + 1 if that is below n, and else i + 1 - n
     u[i] > 0 ? i - 1 : i + 1      i - 1 + 2 * c, where c is 0 or 1

   A test of counters gives a piecewise symbol, and in the end a statement for
   each piece.  A test of data gives a symbol of the kind `choice', which only
   the address of a load may hold.  */

#pragma once

#include "loops/extract/evolution/conditions.h"

namespace peepx::loops::modelling
{

/* Each piece of a subscript may become a statement of its own.  */
inline constexpr int max_function_pieces = 8;

class choice_analysis : analysis
{
public:
  choice_analysis (context &shared, evolver &values,
                   condition_analysis &conditions)
      : analysis (shared), m_evolver (values), m_conditions (conditions)
  {
  }

  /* The value of PHI, which is not in a loop header.  */
  std::optional<evolution> evolve_merge (gphi *phi);
  /* The result of STMT, a comparison or a combination of flags, as 0 or 1.  */
  std::optional<evolution> evolve_flag (gassign *stmt);
  /* The remainder of DIVIDEND by DIVISOR at STMT, if the dividend passes the
     ends of the divisor's range by less than twice its length.  Assumes that it
     does so for all sizes.  Does not refuse.  */
  std::optional<isl::pw_aff> wrapped_round (gassign *stmt,
                                            const isl::pw_aff &dividend,
                                            const isl::pw_aff &divisor);

private:
  /* Where a PHI takes one argument, and what that is.  */
  using option = std::pair<isl::set, polynomial>;

  std::optional<evolution> evolve_selection (gphi *phi);
  void make_total (std::vector<option> &options, basic_block bb) const;
  polynomial common_unit (const std::vector<option> &options,
                          const polynomial &shared, loop_p loop) const;

  evolver &m_evolver;
  condition_analysis &m_conditions;
  /* The symbol that is 1 where a block is entered by an edge.  */
  std::map<edge, symbol_id> m_choices;
};

} // namespace peepx::loops::modelling
