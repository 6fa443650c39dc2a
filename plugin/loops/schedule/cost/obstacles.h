/* The price of an innermost loop: what keeps it from running at the speed of
   vectors on data that arrives in order.

     for (j...)                    along i: b jumps, and counts twice as it is
       for (i...)                           a store; a jumps too
         b[i][j] = a[i][j];        along j: nothing

   Prices have no unit.  They only rank the orders of one band, and the order of
   the source.  */

#pragma once

#include "loops/schedule/analysis/dependences.h"

namespace peepx::loops
{

struct obstacles
{
  /* Accesses that reach a new cache line each time; stores count twice.  */
  int jumps = 0;
  /* Stores that skip a few cells, which vectors do lane by lane.  */
  int gaps = 0;
  /* Loops that cannot be vectorized, and those of them that also wait for
     slow arithmetic.  */
  int chains = 0, slow_chains = 0;
  /* Loops too short to fill a few vectors.  */
  int short_loops = 0;
  /* Conditions that are tested each time, rather than once for the loop.  */
  int tests = 0;

  int cost () const
  {
    return 4 * jumps + 5 * gaps + 3 * chains + 2 * slow_chains + 9 * short_loops
           + 2 * tests;
  }
};

/* With INNER innermost, and a loop for each cluster that can have its own.  */
obstacles obstacles_in_band (dependence_graph band, unsigned inner);

/* In the deepest loops of SOURCE, which has the coordinates of the source.  */
obstacles obstacles_in_source (const dependence_graph &source);

} // namespace peepx::loops
