/* Code that GCC would compile without a branch stays so, since its time may
   have to be independent of a secret.

   A selection is a condition that only picks between values:

       if (a < b) t = a + 1; else t = 0;

   GCC makes a conditional move or a mask of it after expansion.  It can do that
   only if the whole of it is in one function, and often only for particular
   constants, so those never become parameters.  On some targets the same goes
   for a minimum or a comparison.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* If BLOCK ends in a selection, the block where its arms meet; or else null. */
basic_block join_of_selection (basic_block block);

/* Whether STMT is the condition of a selection, or in one of its arms.  */
bool is_in_selection (gimple *stmt);

/* Whether ARC leads from a selection to its join.  */
bool ends_selection (edge arc);

/* Whether the target picks between any two values of TYPE without a branch.  */
bool selects_without_branch (tree type);

/* Whether it makes a truth value of any two such values without one.  */
bool compares_without_branch (tree type);

} // namespace peepx::outline
