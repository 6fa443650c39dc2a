/* Statements that fill or copy a block of numbers, and the shape of that block.

   A call knows only a size in bytes.  To be tiled along with the loops beside
   it, the block must be seen in the rows that they use: next to a nest that
   stores a[i * m + j], memset (a, 0, n * m * 4) is n rows of m * 4 bytes.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* Whether a load and a store of a CELL copy every bit; x87 registers do not. */
bool moves_all_bits (tree cell);

struct block_operation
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

/* What STMT does, if a loop over numbers of one type could do the same.  That
   excludes a memset to anything but all zeros or, for integers, all ones.  */
std::optional<block_operation> as_block_operation (gimple *stmt);

/* The product of all these, in sizetype, is the size of a block.  */
struct block_shape
{
  /* Outermost first.  */
  std::vector<tree> row_counts;
  tree row_bytes;
  /* If not null, they are so only where this is true.  */
  tree is_whole = NULL_TREE;
};

/* A guess at the rows in which the loops inside NEST see the block of
   OPERATION, which is done in BB.  */
block_shape shape_of (const block_operation &operation, basic_block bb,
                      loop_p nest);

} // namespace peepx::loops
