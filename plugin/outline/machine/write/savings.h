/* What each site has saved, for the remarks and the report.

   A body serves many sites, so each bears an equal share of it, of its unwind
   entry, and of its share of the bodies that it enters in turn.  The figures of
   a unit then add up to what the unit has lost, which the tests check against
   the size of a linked image.  */

#pragma once

#include "outline/machine/write/layout.h"

namespace peepx::machine
{

struct site_saving
{
  routine_id function;
  const instruction *site;
  /* May be negative: a function's first site also bears what its branches and
     its unwind entry have gained or lost.  */
  long bytes;
};

/* The sites in the functions of UNIT, in order.  */
std::vector<site_saving> savings_of_sites (const program &unit,
                                           const layout &places);

} // namespace peepx::machine
