/* Statements that fill or copy a block of numbers.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

struct block_work
{
  tree target;
  /* A pointer, or the byte to fill with.  */
  tree source;
  tree bytes;
  /* The statement is right even if its two blocks overlap.  */
  bool is_move = false;
  /* The type of number in which a loop could do the same.  */
  tree cell = NULL_TREE;

  bool is_copy () const { return POINTER_TYPE_P (TREE_TYPE (source)); }
};

std::optional<block_work> work_of (gimple *stmt);

/* The product of all these, in sizetype, is the size of a block.  */
struct block_shape
{
  /* Outermost first.  */
  std::vector<tree> row_counts;
  tree row_bytes;
};

/* A guess at the rows in which the loops inside NEST see the block of WORK.  */
block_shape shape_of (const block_work &work, loop_p nest);

} // namespace peepx::loops
