/* Measures what each pass saves, for the report.  */

#pragma once

#include "support/savings.h"

namespace peepx
{

class size_trials
{
public:
  /* To be called before any pass of ours has run.  If the report is to have
     measured sizes, this also returns in each trial: a copy of the compiler
     that goes on with some passes off.  */
  void run ();

  /* To be called at the end of the unit.  A trial ends here; the real
     compilation puts the figures into its report.  */
  void finish () const;

private:
  struct outcome
  {
    pass_set fired;
    object_size size;
  };

  std::optional<outcome> run_one (const pass_set &passes);

  /* In a trial, its pipe to the real compilation.  */
  std::optional<int> m_verdict;
  std::optional<measurements> m_measured;
};

} // namespace peepx
