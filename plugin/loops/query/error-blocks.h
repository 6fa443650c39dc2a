/* Error blocks, in Polly's sense, are blocks of a SCoP that are assumed never
   to run.  Ours come from Fortran, where an assignment to a whole allocatable
   array first sees to its shape:

     if (!allocated (u) || shape (u) != shape (v))
       u = realloc (...), set the bounds of u;
     for (...) u[i] = v[i];

   The model leaves such an arm out, and the check confirms that it is never
   entered.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* The blocks of the arms that call realloc in LOOP itself, if that is a nest.
   An arm holds no loop, is entered by branches, and leads to a single block,
   which has one other way in.  */
std::set<basic_block> error_blocks (loop_p loop);

} // namespace peepx::loops
