/* The sizes from which each tactic beats the source.

   New code has a price that the source does not pay: the run-time check, a
   call, partial tiles, packing.  Each threshold says how far a nest must reach
   along each dimension to win that back.  They come from timing the kernels of
   testsuite/bench/speed-kernels, not from a model of the processor.

   ast/sizes.h turns thresholds into the values of the parameters that meet
   them.  */

#pragma once

#include "loops/schedule/cost/register-tile.h"

namespace peepx::loops
{

/* A domain meets this if it has at least LEAST[D] values along each dimension
   D, and at least TOTAL along those together for which LEAST is not 0.  */
struct threshold
{
  std::vector<std::int64_t> least;
  std::int64_t total = 0;
};

/* It is enough to meet one.  */
using thresholds = std::vector<threshold>;

/* DEPTH is that of the nest, and INNER its new innermost dimension.  */

threshold interchange_threshold (unsigned depth, unsigned inner);
/* ROWS values of dimension ROW advance together.  */
threshold interleaving_threshold (unsigned depth, unsigned inner, unsigned row,
                                  int rows);
/* An access to cells of ELEMENT_BYTES jumps along INNER but not along
   ACROSS.  */
threshold transposition_threshold (unsigned depth, unsigned inner,
                                   unsigned across, unsigned element_bytes);
/* Each value of dimension OUTER sweeps POINT_BYTES for each point inside.  */
threshold reuse_threshold (const machine &target, unsigned depth,
                           unsigned inner, unsigned outer,
                           std::int64_t point_bytes);
threshold splitting_threshold (unsigned depth);
threshold unrolling_threshold (unsigned depth);
threshold threads_threshold (unsigned depth);
/* MAIN is the dominant statement of the nests.  */
threshold fusion_threshold (const machine &target, const poly_stmt &main);

/* MAIN runs in tiles of DESIGN, in a band that it may have IS_SHARED with other
   statements, and that IS_SKEWED unless its loops are the source's.  */
thresholds register_tile_thresholds (const poly_stmt &main,
                                     const tile_design &design, bool is_shared,
                                     bool is_skewed);
/* The same for a statement that reduces along all of SUMS.  */
threshold nested_sums_threshold (const poly_stmt &only,
                                 const tile_design &design,
                                 const std::vector<unsigned> &sums);

/* The instances from which a nest of DEPTH loops repays the start of a team of
   threads.  The new code counts them each time that it gets there.  */
std::int64_t instances_for_a_team (const environment &env, unsigned depth);

} // namespace peepx::loops
