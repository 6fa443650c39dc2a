/* The last step of extraction.  Drafts mention every symbol and array that was
   ever tried; the SCoP names and numbers only those that are left, in the order
   in which its statements use them.  */

#pragma once

#include "loops/extract/arrays/draft.h"
#include "loops/extract/modelled-region.h"

namespace peepx::loops::modelling
{

/* Fills in RESULT from DRAFTS, whose subscripts must each have one piece.
   Takes the preconditions out of SHARED, which is then of no more use.  */
void finish_model (context &shared, draft_model &drafts,
                   modelled_region &result);

} // namespace peepx::loops::modelling
