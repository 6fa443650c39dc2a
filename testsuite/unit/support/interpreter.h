/* Runs a SCoP, or a plan for it, on symbolic values.

   A value is a hash of the operation that made it and of its operands, so no
   operation commutes or associates.  Two orders then leave the same memory only
   if each read sees the same store in both, which is to say that they keep the
   dependences.  Nothing here uses the scheduler's own analysis.  */

#pragma once

#include "loops/schedule/plan.h"

#include <map>

namespace peepx::unit
{

/* The value of each cell that has changed, by its array and subscripts.  */
using memory = std::map<std::vector<std::int64_t>, std::uint64_t>;

/* SIZES has a value for each parameter.  */

memory run_source (const loops::scop &scop,
                   const std::vector<std::int64_t> &sizes);

/* Loops that PLAN calls independent, or gives to threads, run backwards.  */
memory run_plan (const loops::scop &scop, const loops::plan &plan,
                 const std::vector<std::int64_t> &sizes);

} // namespace peepx::unit
