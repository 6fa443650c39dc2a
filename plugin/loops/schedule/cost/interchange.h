/* What GCC itself does to the two innermost loops of the source.

     for (j...) {                      for (j...) c[j] = 0;
       c[j] = 0;                       for (k...)
       for (k...)                        for (j...)
         c[j] += a[k][j];                  c[j] += a[k][j];
     }

   It interchanges them, or vectorizes the outer one, which costs about the
   same.  Either takes a proof of independence without a test at run time.  */

#pragma once

#include "loops/schedule/code.h"

namespace peepx::loops
{

/* The loops that OUTER may become, if they walk memory better.  They serve only
   for a price.  */
std::optional<code> interchanged (const scop &model, const loop_step &outer);

/* Whether GCC will run two iterations of OUTER in each pass of the loop inside,
   as it does where they update the same cells.  */
bool is_jammed (const scop &model, const loop_step &outer);

} // namespace peepx::loops
