#include "support/gcc.h"

#include "outline/gimple/legality/statements.h"
#include "outline/gimple/list/block-order.h"

namespace peepx::outline
{
namespace
{

/* For each block, the statements in all the blocks that it dominates.  */
std::vector<unsigned>
dominated_sizes ()
{
  std::vector<unsigned> sizes (last_basic_block_for_fn (cfun));
  std::vector<int> order (n_basic_blocks_for_fn (cfun));
  order.resize (pre_and_rev_post_order_compute (nullptr, order.data (), false));
  for (auto index = order.rbegin (); index != order.rend (); ++index)
    {
      basic_block block = BASIC_BLOCK_FOR_FN (cfun, *index);
      for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
        sizes[*index] += is_real (gsi_stmt (at));
      sizes[get_immediate_dominator (CDI_DOMINATORS, block)->index]
          += sizes[*index];
    }
  return sizes;
}

/* The successors of BLOCK, in the order in which they should be listed.  */
std::vector<edge>
ranked_successors (basic_block block, const std::vector<unsigned> &sizes)
{
  /* Handlers come last, exits after their loop, and joins after the arms that
     lead to them.  Of two arms the shorter is first, however the condition was
     written.  */
  auto rank = [&] (edge arc) {
    const bool joins = !single_pred_p (arc->dest);
    return std::make_tuple ((arc->flags & EDGE_EH) != 0,
                            loop_exit_edge_p (block->loop_father, arc)
                                && EDGE_COUNT (arc->dest->succs) > 0,
                            joins, joins ? 0 : sizes[arc->dest->index],
                            (arc->flags & EDGE_FALSE_VALUE) != 0);
  };
  std::vector<edge> arcs;
  for (edge arc : block->succs)
    if (arc->dest != EXIT_BLOCK_PTR_FOR_FN (cfun))
      arcs.push_back (arc);
  std::stable_sort (arcs.begin (), arcs.end (),
                    [&] (edge a, edge b) { return rank (a) < rank (b); });
  return arcs;
}

} // namespace

std::vector<basic_block>
structural_order ()
{
  const std::vector<unsigned> sizes = dominated_sizes ();
  std::vector<bool> seen (sizes.size ());
  std::vector<basic_block> postorder;
  std::vector<std::pair<basic_block, std::vector<edge>>> path;
  auto enter = [&] (basic_block block) {
    seen[block->index] = true;
    path.emplace_back (block, ranked_successors (block, sizes));
  };

  /* What the walk visits first comes last in the result.  */
  enter (single_succ (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
  while (!path.empty ())
    {
      auto &[block, unvisited] = path.back ();
      if (unvisited.empty ())
        {
          postorder.push_back (block);
          path.pop_back ();
          continue;
        }
      basic_block next = unvisited.back ()->dest;
      unvisited.pop_back ();
      if (!seen[next->index])
        enter (next);
    }
  return { postorder.rbegin (), postorder.rend () };
}

} // namespace peepx::outline
