#include "loops/query/loop-tree.h"

#include "loops/query/error-exits.h"
#include "loops/query/statements.h"

namespace peepx::loops
{

std::vector<basic_block>
blocks_of (const class loop *loop, basic_block *(*walk) (const class loop *))
{
  basic_block *body = walk (loop);
  std::vector<basic_block> blocks (body, body + loop->num_nodes);
  free (body);
  return blocks;
}

std::vector<loop_p>
inner_loops (loop_p loop)
{
  std::vector<loop_p> result;
  for (loop_p inner = loop->inner; inner; inner = inner->next)
    result.push_back (inner);
  /* A dominator is numbered before the blocks that it dominates.  */
  std::sort (result.begin (), result.end (), [] (loop_p a, loop_p b) {
    return bb_dom_dfs_in (CDI_DOMINATORS, a->header)
           < bb_dom_dfs_in (CDI_DOMINATORS, b->header);
  });
  return result;
}

unsigned
nest_height (const class loop *loop)
{
  unsigned below = 0;
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    below = std::max (below, nest_height (inner));
  return below + 1;
}

/* The root of the tree stands for the function, and counts as a level.  */
bool
has_nest (function *fn)
{
  return loops_for_fn (fn) && nest_height (loops_for_fn (fn)->tree_root) > 2;
}

edge
exit_of (loop_p loop)
{
  return ordinary_exits (loop).front ();
}

/* An exit test has the line of the `for' or `while' itself.  */
gimple *
loop_statement (loop_p loop)
{
  for (edge exit : ordinary_exits (loop))
    if (gimple *test = last_stmt (exit->src))
      if (exit->src->loop_father == loop && gimple_has_location (test))
        return test;
  return last_stmt (loop->header);
}

location_t
loop_location (loop_p loop)
{
  if (const gimple *test = loop_statement (loop);
      test && gimple_has_location (test))
    return gimple_location (test);
  for (basic_block bb : blocks_of (loop, get_loop_body_in_dom_order))
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (!is_ignorable (gsi_stmt (gsi))
          && gimple_has_location (gsi_stmt (gsi)))
        return gimple_location (gsi_stmt (gsi));
  return DECL_SOURCE_LOCATION (cfun->decl);
}

} // namespace peepx::loops
