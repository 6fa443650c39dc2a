/* Permutable bands: coordinates, shared by all tasks of a group, along none of
   which a dependence runs backwards.  Loops over them may be nested in any
   order and cut into tiles of any size.  */

#pragma once

#include "loops/schedule/dependences.h"

namespace peepx::loops
{

/* Whether the tasks share all their loops, and those form a band.  */
bool is_band_already (const graph &source);

/* SOURCE in the coordinates of a band as deep as its deepest task, shifted and
   skewed as need be.  Instances that fall on one point can run in the order of
   graph::components.  */
std::optional<graph> find_band (const graph &source);

} // namespace peepx::loops
