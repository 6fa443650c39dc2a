/* Builds the blocks and statements of a body.

   They are built from descriptions, not copied from the first copy.  A copied
   statement would bring along what GCC knew of it there: that a pointer is not
   null, that a number is below 8, that a store cannot touch a `float'.  None of
   that need hold for the other copies.  */

#pragma once

#include "outline/gimple/rewrite/signature.h"

namespace peepx::outline
{

/* Fills the current function, which is empty, with the region of INTERFACE.  */
void build_body_code (const listing &code, const signature &interface);

/* Adds to OUT, in a caller, the call that the body of INTERFACE defers.
   PARAMETERS, indexed as the plan's, and ROW are what the body was given.
   RESULT may be null.  */
void build_deferred_call (const listing &code, const signature &interface,
                          gimple_builder &out, std::vector<tree> parameters,
                          tree row, tree result);

/* The count of BLOCK as a guess: a body runs for all its copies.  */
profile_count local_count (basic_block block);

} // namespace peepx::outline
