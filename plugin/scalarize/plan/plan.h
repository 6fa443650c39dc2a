/* Chooses a form for every vector operation of a function, before anything
   is changed.

   The best form for one operation depends on its neighbours.  With bytes on
   a 32-bit target, a plan might be:

     a = *p;               words    one load for four lanes
     b = a ^ k;            words    one instruction for four lanes
     c = b * b;            lanes    there is no other way
     d = c + k;            lanes    cheap in words too, but c is not packed
     *q = d;               lanes    four stores are cheaper than packing

   So the choice is made for all operations at once.  */

#pragma once

#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

/* What becomes of one statement.  RESULT_NEEDED_IN are the forms to make
   right after it, for the uses of its result.  */
struct step
{
  operation op;
  std::optional<form> split_into; /* Unset if the statement stays as it is.  */
  std::set<form> result_needed_in;
};

struct plan
{
  std::vector<step>
      steps; /* Definitions come before their uses, but for those of PHIs.  */
  std::vector<std::pair<tree, form>> parameters_needed;

  unsigned count_split () const;
};

/* Only reads FN, which must be the current function.  The plan holds until
   FN changes.  */
plan make_plan (function *fn);

} // namespace peepx::scalarize
