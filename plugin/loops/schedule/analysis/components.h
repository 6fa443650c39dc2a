/* Strongly connected components, in the order that disturbs the source least.

     0 ──► 2 ◄──► 3     1 ──► 0          { 1 }, { 0 }, { 2, 3 }  */

#pragma once

#include "loops/scop/isl.h"

#include <vector>

namespace peepx::loops
{

/* Whether an edge leads from one vertex to another.  */
using adjacency = std::vector<std::vector<bool>>;

/* Sets of vertices, each ascending.  */
using partition = std::vector<std::vector<unsigned>>;

/* The components of the graph LEADS_TO, with no edge from a later one to an
   earlier.  Of those that could come next, the one with the least vertex does.
   If the budget of CTX is spent, all vertices form one.  */
partition ordered_components (isl_ctx *ctx, const adjacency &leads_to);

} // namespace peepx::loops
