/* A value that tests of counters choose goes straight to the statements that
   use it, each of which gets a copy for each case.

     T0 = a[i - 1]    (i > 0)              b[i] = a[i - 1] + a[i]    (i > 0)
     T0 = 0           (i = 0)              b[i] = 0 + a[i]           (i = 0)
     b[i] = T0 + a[i]

   That is how padding reads as zero.  The copy for the inside has no test and
   no temporary, and so can be unrolled, tiled and vectorized.  */

#pragma once

#include "loops/extract/arrays/draft.h"

namespace peepx::loops::modelling
{

void forward_pieces (context &shared, draft_model &model);

} // namespace peepx::loops::modelling
