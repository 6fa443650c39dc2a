/* The listing as a text, for the suffix array to find repeats in.

   Shapes alone make a text in which much repeats, but whose copies may need
   more parameters than they are worth.  So the listing is spelt three times,
   each spelling telling more entries apart:

                       shapes    callees    constants
       f (p, 1);         A          B           D
       f (q, 2);         A          B           E
       g (p, 1);         A          C           F

   Each repeat then names a set of copies that are alike to that degree.  */

#pragma once

#include "outline/gimple/list/listing.h"

namespace peepx::outline
{

/* The three spellings of CODE, one after the other: the entry at position P is
   also at P + N and P + 2 N, if there are N.  Symbols are hashes, so entries
   with equal symbols must still be compared.  */
std::vector<repeats::symbol> spell_listing (const listing &code);

/* The least shift under which the LENGTH symbols at TEXT match themselves.  */
position shortest_period (const repeats::symbol *text, position length);

} // namespace peepx::outline
