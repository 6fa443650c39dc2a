/* Finds better places for the webs of a function.  */

#pragma once

#include "registers/choice/prices.h"

namespace peepx::registers
{

struct search_limits
{
  /* How often each wish is tried.  */
  int rounds;
  /* Whether new copies may be made.  */
  bool may_split;
  /* Keep changes that gain nothing, to test them.  */
  bool is_restless;
};

/* Moves the webs of FUNCTION, to which it may add webs and steps.  Returns how
   much the price fell.  */
int choose_places (code &function, yardstick &, const search_limits &);

} // namespace peepx::registers
