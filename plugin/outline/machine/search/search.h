/* Finds repeated code, and moves what pays into bodies.  */

#pragma once

#include <functional>

#include "outline/machine/search/price.h"

namespace peepx::machine
{

struct search_settings
{
  unsigned rounds, max_length, reorder_reach;
  price_settings prices;
  /* Asked before each body is made, with the first instruction of its first
     copy.  If it says no, the copies stay.  */
  std::function<bool (routine_id owner, const instruction &)> may_change;
};

/* Adds bodies to UNIT, and puts sites in place of their copies.  The outcome
   depends on nothing but the arguments.  */
void outline_repeats (program &unit, const search_settings &);

} // namespace peepx::machine
