/* Which neighbouring nests to take together.  One check guards a whole region,
   so one pair of aliases would send all its nests to their old loops.  Nests
   are therefore taken apart, unless fusion could save a pass over an array.

     for (i...) for (j...) for (k...) c[i][j] += ...;     alone
     for (i...) for (j...) x[i] += c[i][j] * u[j];        ┐ together: each goes
     for (i...) for (j...) y[j] += c[i][j] * x[i];        ┘ through c once  */

#pragma once

#include "loops/detect/region.h"

namespace peepx::loops::modelling
{

/* NESTS in order, cut into those that may gain from being fused.  */
std::vector<loop_sequence> group_by_streams (const loop_sequence &nests);

/* Whether NEST is at least three loops deep, and its deepest loops use every
   cell again and again, as those of a product do.  Such a nest has the most to
   gain.  */
bool reuses_every_cell (loop_p nest);

} // namespace peepx::loops::modelling
