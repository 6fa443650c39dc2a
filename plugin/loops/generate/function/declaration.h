/* Declares the functions that hold new loops.

   Each is static, is named after the function whose nest it runs, as in
   `product.loops.0', and is compiled as that one is: for the same target, and
   with the same hardening.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* A function called MODEL.SUFFIX.N, with parameters of TYPES and no body.  */
tree declare_function (tree model, const char *suffix, tree result_type,
                       std::vector<tree> types, location_t where);

/* Whether FNDECL came from declare_function.  */
bool is_generated (tree fndecl);

/* Has GCC compile FNDECL, whose body is finished, at the end of the unit. Until
   then it can be dropped without a trace.  */
void add_function (tree fndecl);

} // namespace peepx::loops
