/* Induction variables: the PHIs of loop headers that advance by the same step
   on each trip.

     p = PHI <a, p'>                 p is a + 4 * m * i
     for (j = 0; j < m; j++)
       ... p' += 4 ...

   The step may be what a whole inner loop adds, as here, so long as it does not
   change from one trip to the next.  */

#pragma once

#include "loops/extract/evolution/evolver.h"

namespace peepx::loops::modelling
{

class counter_analysis : analysis
{
public:
  counter_analysis (context &shared, evolver &values)
      : analysis (shared), m_evolver (values)
  {
  }

  /* The value of PHI, which is in a loop header, inside that loop.  */
  std::optional<evolution> evolve_counter (gphi *phi);
  /* INSIDE is the value of DEFINITION, in the loop DEFINED_IN.  Returns what is
     left of it in AT, once the loops between have ended.  */
  std::optional<evolution> seen_from (evolution inside, loop_p defined_in,
                                      loop_p at, gimple *definition);

private:
  std::optional<evolution> advance (gphi *phi);
  std::optional<evolution> distance (tree value, gphi *phi, loop_p at);
  std::optional<evolution> distance_through (gassign *stmt, gphi *phi);

  evolver &m_evolver;
};

} // namespace peepx::loops::modelling
