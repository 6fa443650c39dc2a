/* Calls to the math library.  One costs more than any access to memory, so no
   order pays that makes more of them than the source does.

     for (i...) {                  With i innermost, `sin' would be called
       s = sin (x[i]);             n * m times, where the source calls it n
       for (j...)                  times.
         a[j][i] *= s;
     }  */

#pragma once

#include "loops/schedule/analysis/statement.h"
#include "loops/schedule/machine.h"

namespace peepx::loops
{

/* Clears node::call_number where TARGET has an instruction for the call, which
   may then be repeated like any arithmetic.  */
void forget_cheap_calls (group &stmts, const machine &target);

/* How many numbered calls the deepest of STMTS make in each iteration of an
   innermost loop over INNER.  GCC moves the others out of that loop.  */
unsigned calls_per_iteration (const group &stmts, unsigned inner);

} // namespace peepx::loops
