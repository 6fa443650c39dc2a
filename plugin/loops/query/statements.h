/* What single statements mean to the loop pass.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* The assignment that defines VALUE, or null if VALUE is a constant, an
   argument, or the result of a PHI or a call.  */
inline gassign *
assignment_of (tree value)
{
  return TREE_CODE (value) == SSA_NAME
             ? dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value))
             : nullptr;
}

/* If STMT is a PHI outside any loop header, and all its arguments are the same:
   that value.  Otherwise null.  */
tree degenerate_phi_value (gimple *stmt);

/* Whether STMT has no effect that the model needs to keep: a debug statement, a
   branch hint, a clobber, or a label whose address is not taken.  */
bool is_ignorable (const gimple *stmt);

/* EDOM and ERANGE.  */
enum class errno_value
{
  domain,
  range
};

/* The one value that CALL can give errno, if there is only one.  Calls that
   agree on it may run in any order: errno ends as that value if any of them
   fails, and is otherwise untouched. log can give both, so its order shows.  */
std::optional<errno_value> errno_set_by (const gcall *call);

/* Whether CALL is to a function of the user's that is declared or known to be
   const or pure, and that other code can call in the same way.  */
bool is_opaque_call (const gcall *call);

/* Whether CALL may read what STORE writes, on this trip or any other.  */
bool may_read (gcall *call, const gimple *store);

/* Whether STMT is pow (x, 2).  GCC makes that x * x, which leaves errno alone,
   but only after this pass.  */
bool is_square (const gimple *stmt);

/* Whether STMT is one of the markers that tie an `omp simd' loop to its
   per-lane variables.  */
bool is_simd_marker (const gimple *stmt);

/* Whether GCC's vectorizer may call another function in place of CALL's, as
   gfortran declares of sin and exp.  Such variants round differently, so
   results depend on which loops are vectorized and which cells fill the
   vectors.  */
bool has_vector_variants (const gcall *call);

/* Whether STMT is such a call, and the options ask for unchanging bits.  */
bool must_keep_variant (const gimple *stmt);

} // namespace peepx::loops
