/* Measures what each pass saves, for the report.  */

#pragma once

namespace peepx
{

/* To be called before any pass of ours has run.  If the report is to have
   measured sizes, this also returns in each trial: a copy of the compiler that
   goes on with some passes off.  */
void run_trials ();

/* To be called at the end of the unit.  A trial ends here; the real compilation
   puts the figures into its report.  */
void finish_trials ();

} // namespace peepx
