/* Nests that go through their arrays cell by cell.

     for (i...) for (j...)                for (j...) for (i...)
       b[i][j] = 2 * a[i][j];               b[i][j] = 2 * a[i][j];

   The first is as fast as it can be, and is too common to spend isl on.  The
   second gains from a new order, and callers often give it one array for both a
   and b.  */

#pragma once

#include "loops/extract/survey/sketch.h"

namespace peepx::loops::modelling
{

/* Whether the region of GRAPH, of which WHOLE is the sketch, is one nest that
   touches a few arrays once and in order, in a loop that GCC vectorizes.  */
bool is_plain_stream (const region_graph &graph, const sketch &whole);

/* Two pointers from before a region.  */
struct pointer_pair
{
  tree input, output;
};

/* The pointers that a caller may well pass as one: the only array that is
   stored, and the only one that is read at just the same places.  */
std::optional<pointer_pair> in_place_pointers (const region_graph &graph,
                                               const sketch &whole);

} // namespace peepx::loops::modelling
