/* Math functions with vector variants, which gfortran declares by default.  The
   variants round differently, so results depend on which loops GCC vectorizes
   and on which cells fill its vectors.  */

#pragma once

#include "loops/detect/region.h"
#include "loops/scop/scop.h"

namespace peepx::loops
{

/* Whether GCC's vectorizer may call another function in place of CALL's.  */
bool has_vector_variants (const gcall *call);

/* Whether STMT is such a call, and the options ask for unchanging bits.  */
bool must_keep_variant (const gimple *stmt);

/* A call in a loop around CANDIDATE that must keep its variant, and that GCC
   might vectorize only as long as CANDIDATE stays as it is; or null.  MODEL
   describes CANDIDATE.  */
gimple *vector_math_around (const region &candidate, const scop &model);

} // namespace peepx::loops
