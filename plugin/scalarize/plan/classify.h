/* Says what a statement does with vectors, or why it has to keep them whole.

     _3 = _1 + _2;                         elementwise
     _4 = VEC_PERM_EXPR <_3, _3, {1, 0}>;  shuffle
     _5 = BIT_FIELD_REF <_4, 32, 0>;       regroup
     _6 ={v} *p;                           boundary: "the access is volatile"
     use (_4);                             boundary, with nothing to refuse  */

#pragma once

#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

/* What STMT, which may be a PHI, does; or nothing if it has nothing to do with
   vectors.  Any kind but `boundary' is a promise that `lower' can do it lane by
   lane.  The function is only read.  */
std::optional<operation> classify (gimple *stmt);

} // namespace peepx::scalarize
