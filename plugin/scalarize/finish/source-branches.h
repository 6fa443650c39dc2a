/* Remembers which selects GCC alone would have turned into branches.  */

#pragma once

#include "scalarize/plan/plan.h"

namespace peepx::scalarize
{

/* To be called before FN is rewritten by STEPS.  */
void note_source_branches (function *fn, const plan &steps);

class source_branches
{
public:
  /* Reads what was noted of FN, if anything.  */
  explicit source_branches (function *fn);

  /* Whether STMT, a scalar select, minimum or maximum, is a lane of one of
     those.  In doubt it is not.  */
  bool include (gassign *stmt) const;

private:
  std::set<location_t> m_places;
};

} // namespace peepx::scalarize
