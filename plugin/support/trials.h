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

  /* To be called at the end of the unit.  Puts the figures into the report.  */
  void finish () const;

private:
  std::optional<measurements> m_measured;
};

} // namespace peepx
