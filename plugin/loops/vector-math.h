/* Keeps a rescheduled nest from changing the results of the loop around it.

   gfortran declares vector variants of sin, exp and their kin, which round
   differently.  GCC may unroll a short nest and then vectorize the loop around
   it, along with such a call in that loop.  Once the nest has two versions it
   no longer can, and the call would give other bits.  */

#pragma once

#include "loops/detect/region.h"
#include "loops/scop/scop.h"

namespace peepx::loops
{

/* A call in a loop around CANDIDATE that must keep its variant, and that GCC
   might vectorize only as long as CANDIDATE stays as it is; or null.  MODEL
   describes CANDIDATE.  */
gimple *vector_math_around (const region &candidate, const scop &model);

} // namespace peepx::loops
