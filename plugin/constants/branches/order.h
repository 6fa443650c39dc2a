/* Finds the order of a function's blocks that needs the fewest bytes of jumps.

   A jump to the next block is free, and a near target has a shorter form than a
   far one.  Thumb-2's cbz, for one, reaches only forward:

     done:  pop   {r4, pc}               cbz   r0, done
            ...                          ...
            cmp   r0, #0       =>  done: pop   {r4, pc}
            beq   done
            ...
            b     done

   This is a local search on plain data.  It knows neither GCC nor a target.  */

#pragma once

#include <vector>

#include "constants/targets/reach.h"

namespace peepx::constants
{

/* Prices are in fractions of a byte, so that speed can break ties.  */
constexpr int price_of_byte = 16;

/* A way out of a block.  */
struct way
{
  unsigned block;
  /* What it costs beyond its bytes if it takes a jump, and if it leads
     anywhere but to the next block.  */
  int jump_price = 0, parting_price = 0;
};

struct block
{
  enum class ending
  {
    stops,    /* It has no ways.  */
    goes_on,  /* To its one way.  */
    branches, /* To either of its two, on a condition that can be reversed.  */
    switches  /* Through a table.  */
  } kind
      = ending::stops;
  std::vector<way> ways;
  /* Without the branch, the table or the jump at its end.  */
  int bytes = 0;
  /* The forms of that branch or table.  */
  reach forms;
  /* Whether the function has a frame where it begins and where it ends.  */
  bool begins_in_frame = false, ends_in_frame = false;
};

struct block_graph
{
  /* In their present order.  The first stays first.  */
  std::vector<block> blocks;
  reach jump;
  /* For the unwind table, where the frame differs between two neighbours.  */
  int frame_change_price = 0;
};

struct block_order
{
  std::vector<unsigned> blocks;
  /* For a branch whose ways both lead elsewhere than to the next block: which
     of them gets the jump.  By block.  */
  std::vector<unsigned> jumping_way;
  int bytes_saved = 0;
};

/* EFFORT is the number of moves to try for each jump that could be shorter.  */
block_order shortest_order (const block_graph &, int effort);

} // namespace peepx::constants
