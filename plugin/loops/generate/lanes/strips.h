/* Writes a loop whose iterations run as lanes.

     for (j = low; j <= high; j++)         j = low;
       body (j);                           while (enough are left, and fit) {
                                             copy in; body in lanes; copy out;
                                             j += the length of this strip;
                                           }
                                           for (; j <= high; j++) body (j);  */

#pragma once

#include "loops/generate/function/context.h"

namespace peepx::loops
{

/* REST writes one iteration that is left over.  */
void write_lanes (function_context &context, const lanes_step &step,
                  const std::function<void ()> &rest);

} // namespace peepx::loops
