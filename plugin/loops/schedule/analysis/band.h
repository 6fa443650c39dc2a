/* Permutable bands: coordinates, shared by all statements of a group, along
   none of which a dependence runs backwards.  Loops over them may be nested in
   any order and cut into tiles of any size.

     for (t...)                            [t, i] -> [t, t + i]
       for (i...)
         a[i] = a[i - 1] + a[i + 1];

   Here step t + 1 reads a[i + 1] at i, which is backwards along i.  After the
   skew it is level.  isl's scheduler finds such coordinates.  */

#pragma once

#include "loops/schedule/analysis/dependences.h"

#include <cstdio>

namespace peepx::loops
{

/* Whether the statements share all their loops, and those form a band.  */
bool is_band_already (const dependence_graph &source);

/* SOURCE in the coordinates of a band as deep as its deepest statement, shifted
   and skewed as need be.  Instances that fall on one point can run in the order
   of dependence_graph::components.  The coordinates go to DUMP, if not null. */
std::optional<dependence_graph> find_band (const dependence_graph &source,
                                           std::FILE *dump);

} // namespace peepx::loops
