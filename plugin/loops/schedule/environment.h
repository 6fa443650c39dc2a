/* All that a schedule depends on besides its SCoP: the machine, and what the
   user has asked for.  The scheduler reads no option and no global itself.  */

#pragma once

#include "loops/schedule/machine.h"

#include <algorithm>
#include <cstdio>

namespace peepx::loops
{

struct environment
{
  const machine &target;
  /* How many steps isl may take; 0 is no limit.  */
  unsigned long max_operations = 0;
  /* The most iterations along any side of a cache tile.  */
  std::int64_t largest_tile = 0;
  /* What generated code may take for all its buffers: 508 KiB on a 64-bit host.
     With 0, no tactic packs an operand or expands a temporary.  */
  unsigned buffer_bytes = 0;
  /* Parallel loops may run on threads.  */
  bool allows_threads = false;
  /* New code runs at the sizes where it is predicted to be this much faster.
     With 0, the best candidate runs at all sizes.  */
  double least_gain = 0;
  /* Take the first candidate at all sizes, whatever its price, as tests do.  */
  bool ignores_sizes = false;
  /* Where to explain each step; may be null.  */
  std::FILE *dump = nullptr;

  /* SIZE, or the user's limit on the side of a tile, as a multiple of GRAIN. */
  std::int64_t tile_side (std::int64_t size, std::int64_t grain = 1) const
  {
    size = std::min (size, largest_tile);
    return std::max (size - size % grain, grain);
  }

  /* The shares of the buffers for operands packed by lane and by row, and for
     expanded temporaries.  */
  unsigned panel_budget () const
  {
    return std::min<std::int64_t> (
        { buffer_bytes / 5 * 3, 24576, target.l1_cache_bytes / 4 * 3 });
  }
  unsigned row_panel_budget () const
  {
    return std::min (buffer_bytes / 5, 8192U);
  }
  unsigned scratch_budget () const
  {
    return std::min (buffer_bytes / 5, 65536U);
  }
};

} // namespace peepx::loops
