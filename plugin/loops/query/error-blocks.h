/* Error blocks, in Polly's sense, are blocks of a SCoP that are assumed never
   to run.  Some come from Fortran, where an assignment to a whole allocatable
   array first sees to its shape:

     if (!allocated (u) || shape (u) != shape (v))
       u = realloc (...), set the bounds of u;
     for (...) u[i] = v[i];

   Others report an error, or progress if they are asked to, and carry on:

     if (i >= m->rows)
       complain ("no such row"), x = 0;
     else
       x = m->cells[i];

   The model leaves such an arm out, and the check confirms that it is never
   entered.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* The blocks of the arms of LOOP itself that call realloc or make a report.
   An arm holds no loop, is entered by branches, and leads to a single block,
   which has one other way in.  */
std::set<basic_block> error_blocks (loop_p loop);

/* Whether LOOP or a loop inside it has an arm that calls realloc.  */
bool may_reallocate (loop_p loop);

} // namespace peepx::loops
