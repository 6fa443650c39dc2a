/* What the vector unit of the current function's target does with integers that
   are narrower than their sums.  */

#pragma once

#include "support/gcc.h"

#include "loops/schedule/machine.h"

namespace peepx::loops
{

/* Whether DOT_PROD_EXPR is FORM, for sums of WIDTH lanes.  */
bool is_instruction (const dot_product &form, unsigned width);

/* How adjacent narrow integers in memory become a vector of wider ones.  */
enum class widening
{
  none,
  at_once,
  /* They are loaded as one integer, and then unpacked once or twice.  */
  by_unpacking
};

widening widening_for (tree vector, tree narrow);

} // namespace peepx::loops
