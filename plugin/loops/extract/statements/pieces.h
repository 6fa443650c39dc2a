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

/* The most pieces of one statement: in two dimensions, the inside, four sides
   and four corners, and a few to spare.  A grid of three dimensions is better
   taken plane by plane.  */
inline constexpr size_t max_pieces = 12;

/* Whether PART of WHOLE has points only while some size is tiny, as one that
   touches both ends of a row does.  */
bool needs_tiny_size (const isl::set &part, const isl::set &whole);

/* Splits the statements of MODEL until each subscript has one piece, and
   assumes that no piece runs which needs a tiny size.  False if a statement has
   too many.  */
bool split_by_pieces (context &shared, draft_model &model);

} // namespace peepx::loops::modelling
