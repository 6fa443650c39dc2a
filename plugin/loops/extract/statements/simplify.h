/* Rids a model of the temporaries that would stand in a scheduler's way.

     T0[i][j] = 0                      c[i][j] = 0
     T0[i][j] += a[i][k] * b[k][j]     c[i][j] += a[i][k] * b[k][j]
     c[i][j] = T0[i][j]

   A sum in a scalar ties the loop over k to one cell at a time, unless room is
   found for all the sums.  The cell that it ends in is such room.  Polly's
   DeLICM does the same.  */

#pragma once

#include "loops/extract/arrays/draft.h"

namespace peepx::loops::modelling
{

/* Drops statements that do nothing, lets accumulators live in the cells that
   they end in, and runs only the last of the writes that nothing reads.  */
void simplify (context &shared, draft_model &model);

} // namespace peepx::loops::modelling
