/* Versioning on parameters.  A stride that is known only at run time keeps a
   test from being affine and a row from being read in vectors, yet it is nearly
   always 1 or 2.

     if (y * s + v < h)          s == 1:  if (y + v < h) ... in[y + v]
       sum += in[y * s + v];     s == 2:  if (2 * y + v < h) ... in[2 * y + v]

   The region is modelled once for each guess, and the check of each version
   confirms its own.  So a wrong guess costs only code.  Parameters are told
   apart by how the region uses them, and never by their names.  */

#pragma once

#include "loops/extract/survey/streams.h"

namespace peepx::loops::modelling
{

/* What one version of a region assumes.  */
struct usual_values
{
  /* By the versions of SSA names.  Each is invariant, or a quotient that is
     taken to be 0.  */
  std::map<unsigned, int64_t> numbers;
  /* These are equal, so they are one array, with its true dependences.  */
  std::optional<pointer_pair> same_pointers = std::nullopt;
};

struct guesses
{
  /* For strides, dilations and windows; the most special first.  */
  std::vector<usual_values> versions;
  /* Whether a model that assumes nothing may still be good for other values.
     It is not if they keep a test from being affine.  */
  bool is_general_model_useful = true;
  /* For the increments of vectors, as BLAS has them; or empty.  They are affine
     as they are, so this is for when the general model gains nothing.  */
  usual_values unit_increments;
  /* For when the general model gains, and tests these for overlap.  */
  std::optional<pointer_pair> in_place;
};

guesses guess_values (const sketch &region);

} // namespace peepx::loops::modelling
