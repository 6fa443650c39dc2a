/* Questions about a plan's steps, for several parts of the generator.  */

#pragma once

#include "loops/schedule/code.h"

#include <functional>

namespace peepx::loops
{

/* Whether RUN finds PLACE at one address for all values of COUNTER.  */
inline bool
is_invariant_in (const cell &place, const run_step &run, symbol counter)
{
  for (symbol d = 0; d < run.coordinates.size (); d++)
    for (const index_expr &subscript : place.subscripts)
      if (subscript.mentions (d) && run.coordinates[d].mentions (counter))
        return false;
  return place.where != cell::place::variable;
}

/* Visits STEPS and all the steps inside them, but for the `rest' of a register
   tile, which repeats its kernels.  */
inline void
each_step (const code &steps, const std::function<void (const step &)> &visit)
{
  for (const step &one : steps)
    {
      visit (one);
      if (auto *branch = std::get_if<branch_step> (&one.action))
        {
          each_step (branch->then, visit);
          each_step (branch->otherwise, visit);
        }
      else if (auto *loop = std::get_if<loop_step> (&one.action))
        each_step (loop->body, visit);
      else if (auto *strips = std::get_if<strips_step> (&one.action))
        each_step (strips->body, visit);
      else if (auto *lanes = std::get_if<lanes_step> (&one.action))
        each_step (lanes->body, visit);
    }
}

} // namespace peepx::loops
