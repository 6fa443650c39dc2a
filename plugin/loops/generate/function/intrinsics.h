/* Statements that the source has no word for: atomics, prefetches and asms.  */

#pragma once

#include "support/gimple-builder.h"

namespace peepx::loops
{

/* The atomic built-in function WHICH, on the 32 bits at ADDRESS.  Returns their
   former value, or null for a plain store.  */
tree atomic (gimple_builder &out, built_in_function which, tree address,
             tree value, memmodel order);

enum class cache_level
{
  first,
  second
};

/* ADDRESS need not be valid.  */
void prefetch (gimple_builder &out, tree address, cache_level level);

/* An asm that no access to memory moves across.  It has one operand under
   CONSTRAINT: the variable OUTPUT, or if that is null, INPUT.  */
void volatile_asm (gimple_builder &out, const char *text,
                   const std::string &constraint, tree output, tree input);

} // namespace peepx::loops
