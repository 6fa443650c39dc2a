/* Chooses the order of the pieces in each zone, so that calls and jumps have
   their short forms and functions find their literals in one pool.  */

#pragma once

#include "link/place/plan.h"
#include "outline/machine/search/nearness.h"

namespace peepx::link
{

/* Puts each new body where the most of its sites are near.  */
void place_bodies (const image &, plan &);

/* Moves each piece about STEPS times.  */
void improve_order (const image &, plan &, unsigned steps);

/* What the search needs to know of PLACES.  Also notes in each call what its
   short form saves.  */
machine::nearness nearness_of (image &, plan &places);

} // namespace peepx::link
