/* Finds a plan by compiling alternatives and measuring them.  */

#pragma once

#include "settings/plan.h"

namespace peepx::settings
{

struct search_result
{
  plan best;
  /* False if not even the defaults could be measured.  */
  bool measured = false;
  /* A line for each trial.  */
  std::string log;
};

/* To be called before the first IPA pass.  Makes at most TRIALS measured
   copies of the compiler, and also returns in each, with the plan to try.  */
search_result search_for_plan (long trials);

/* In such a copy, to be called for each function that is written out.  */
void note_sealed_function (const std::string &name);

} // namespace peepx::settings
