/* Questions about GCC's tree of natural loops, and the blocks in it.

   The files of query/ are shared by all the stages of the pass.  They only read
   the function, and know nothing of the polyhedral model.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* The blocks of LOOP and of the loops inside it.  WALK is one of the
   get_loop_body family, and gives the order.  */
std::vector<basic_block> blocks_of (const class loop *loop,
                                    basic_block *(*walk) (const class loop *)
                                    = get_loop_body);

/* The loops directly inside LOOP, in the order they run.  Needs dominators.  */
std::vector<loop_p> inner_loops (loop_p loop);

/* The length of the longest chain of loops from LOOP inward, LOOP included: 1
   for an innermost loop.  */
unsigned nest_height (const class loop *loop);

/* Whether LOOP has a loop inside it or around it.  */
inline bool
is_in_nest (const class loop *loop)
{
  return loop_depth (loop) > (loop->inner ? 0 : 1);
}

/* Whether FN has a loop inside a loop.  Looks at no statement, so functions
   without a nest cost next to nothing.  */
bool has_nest (function *fn);

/* The exit of LOOP, which must have just one besides its error exits.  */
edge exit_of (loop_p loop);

/* The other way out of the two-way branch that E leaves.  */
inline edge
other_edge (edge e)
{
  return EDGE_SUCC (e->src, EDGE_SUCC (e->src, 0) == e);
}

/* The statement that best stands for LOOP in a remark, or null.  */
gimple *loop_statement (loop_p loop);

/* Where the source has LOOP; never unknown.  The tests of a loop that OpenMP
   has rewritten have no line, so a statement of the body may stand in, or at
   worst the function.  */
location_t loop_location (loop_p loop);

} // namespace peepx::loops
