/* Looks at the statements that define scalar values.  */

#pragma once

#include "scalarize/model/layout.h"

namespace peepx::scalarize
{

/* Lets the simplifier look at the definition of NAME, unless that could
   lengthen the life of a name that must share its register across an abnormal
   edge, or bring a vector back.  */
tree follow_scalar_definitions (tree name);

/* The assignment that defines VALUE, or null.  */
gassign *assignment_of (tree value);

/* The floating-point number whose bits the integer VALUE holds, or null.  */
tree float_behind (tree value);

} // namespace peepx::scalarize
