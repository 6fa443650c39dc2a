/* The blocks of a loop and of the loops inside it, as a container.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* WALK is one of the get_loop_body family, and gives the order.  */
inline std::vector<basic_block>
blocks_of (const class loop *loop,
           basic_block *(*walk) (const class loop *) = get_loop_body)
{
  basic_block *body = walk (loop);
  std::vector<basic_block> blocks (body, body + loop->num_nodes);
  free (body);
  return blocks;
}

} // namespace peepx::loops
