/* Chooses a form for every vector operation of a function, before anything is
   changed.  */

#pragma once

#include "scalarize/operation.h"

namespace peepx::scalarize
{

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

plan make_plan (function *fn);

} // namespace peepx::scalarize
