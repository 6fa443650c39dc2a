/* The sizes at which one piece of code beats another, as a few boxes that are
   quick to test at run time.

        n │  ┌──────────────        Each box grows from a seed at which the
          │  │ ┌────────────        gain is clear, for as long as the gain
          │  └─┼────────────        holds at its corners.
          │    └────────────
          └───────────────── m  */

#pragma once

#include "loops/schedule/choice/axes.h"

#include <functional>

namespace peepx::loops
{

/* How many times faster the new code is; nothing at sizes that no program has
   the memory for.  */
using gain_function = std::function<std::optional<double> (const point &)>;

/* Boxes in which GAIN is LEAST or more at the small end, and clearly above 1
   elsewhere.  The first holds the first of SEEDS that has such a gain.  The
   axes that are OFTEN_ONE start at 1 even if the others must then be longer. */
std::vector<box> winning_boxes (const gain_function &gain, double least,
                                const std::vector<point> &seeds,
                                const std::vector<unsigned> &often_one);

} // namespace peepx::loops
