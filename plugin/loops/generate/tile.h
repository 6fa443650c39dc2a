/* The vector code of a register tile.  */

#pragma once

#include "loops/generate/frame.h"

namespace peepx::loops
{

/* Variables that say what the panel holds: the depths from FIRST to LAST, for
   kernel number OWNER.  */
struct panel_state
{
  tree owner = NULL_TREE, first = NULL_TREE, last = NULL_TREE;
};

/* Runs the depths from FIRST to LAST of TILE in its kernel NUMBER.  Returns the
   first depth that is still to do: FIRST itself if the kernel gave up.  */
tree write_kernel (frame &here, const register_tile_step &tile, unsigned number,
                   const panel_state &panel, tree first, tree last);

} // namespace peepx::loops
