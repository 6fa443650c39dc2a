/* A subscript of the SCoP is one affine function.  A clamped border has
   several, each on a part of the domain, and so becomes several statements:

     b[i] = a[max (i - 1, 0)];       S0[i : i = 0]:  b[i] = a[0]
                                     S1[i : i > 0]:  b[i] = a[i - 1]

   The inner one is then plain enough to vectorize.  */

#pragma once

#include "loops/extract/arrays/draft.h"

namespace peepx::loops::modelling
{

/* A part of the domain of a function, and what the function is there.  */
using piece = std::pair<isl::set, isl::aff>;

std::vector<piece> pieces_of (const isl::pw_aff &function);

/* The subscripts of all the accesses of EACH, which may be changed in
   place.  */
std::vector<isl::pw_aff *> subscripts_of (draft &each);

/* Splits the statements of MODEL until each subscript has one piece.  Stops
   early, with MODEL incomplete, once there are more than LIMIT.  */
void split_by_pieces (draft_model &model, size_t limit);

} // namespace peepx::loops::modelling
