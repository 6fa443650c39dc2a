/* Tells the user what was outlined, and what that saved.  */

#pragma once

#include "outline/machine/layout.h"

namespace peepx::machine
{

/* Makes a remark for each copy in a function.  Each bears its share of the
   bodies and of their unwind tables, so that the figures add up.  */
void report_savings (const program &unit, const layout &places);

} // namespace peepx::machine
