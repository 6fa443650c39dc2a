/* Rids a model of the temporaries that would stand in a scheduler's way.  */

#pragma once

#include "loops/model/draft.h"

namespace peepx::loops::modelling
{

/* Drops statements that do nothing, lets accumulators live in the cells that
   they end in, and runs only the last of the writes that nothing reads.  */
void simplify (analysis &nest, draft_model &model);

} // namespace peepx::loops::modelling
