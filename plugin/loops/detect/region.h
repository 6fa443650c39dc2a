/* Detection finds the candidates for static control parts (SCoPs): runs of
   sibling loops that are free of side effects, with the code between them.

     for (t...)                  the loop over t calls, so it is no candidate
       {
         for (i...) for (j...) b[i][j] = f (a[i][j]);    ┐
         s = 0;                                          │ one region
         for (i...) for (j...) s += b[i][j];             ┘
         print (s);
         for (i...) for (j...) a[i][j] = b[i][j];        another
       }

   Regions are as large as possible, because nests can be fused or tiled
   together only within one.  Where a later stage refuses a region, the pass
   tries its parts.  This stage only reads the function.  */

#pragma once

#include "loops/query/validity.h"

namespace peepx::loops
{

/* Sibling loops and the code between them, entered and left by one edge.  */
struct region
{
  edge entry = nullptr;
  edge exit = nullptr;
  /* The outermost loops, in the order they run.  */
  std::vector<loop_p> nests;

  /* The loop around the region; the root of the tree if there is none.  */
  loop_p parent () const { return loop_outer (nests.front ()); }
};

/* Sibling loops, each of which leads to the next with nothing between them that
   a SCoP cannot hold.  */
using loop_sequence = std::vector<loop_p>;

/* The valid loops among SIBLINGS, which are in the order they run, as maximal
   sequences.  */
std::vector<loop_sequence> find_sequences (const std::vector<loop_p> &siblings,
                                           loop_validator &validator);

/* The parts of NESTS to try when the whole was refused for STATEMENT: the loops
   before the one that holds it, that loop, and the loops after.  If none holds
   it, or it is null: each loop alone.  A part may be empty.  */
std::vector<loop_sequence> split_sequence (const loop_sequence &nests,
                                           const gimple *statement);

/* The region from the first to the last of NESTS.  Ask for it just before it is
   used: versioning an earlier region changes the edges.  */
region region_of (const loop_sequence &nests);

} // namespace peepx::loops
