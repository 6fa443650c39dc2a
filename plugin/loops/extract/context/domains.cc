#include "loops/extract/context/domains.h"

#include "loops/query/loop-tree.h"

namespace peepx::loops::modelling
{

data_guard
conjunction (const data_guard &a, const data_guard &b)
{
  if (a.empty () || b.empty ())
    return a.empty () ? b : a;
  data_guard result;
  for (const std::vector<outcome> &left : a)
    for (const std::vector<outcome> &right : b)
      {
        std::vector<outcome> &both = result.emplace_back (left);
        for (const outcome &each : right)
          if (std::count (left.begin (), left.end (), each) == 0)
            both.push_back (each);
      }
  return result;
}

domain_table::domain_table (const region_graph &graph, isl_ctx *ctx)
    : m_graph (graph), m_ctx (ctx)
{
  for (basic_block bb : graph.blocks ())
    if (bb == bb->loop_father->latch)
      m_loops[bb->loop_father->num].exit = exit_of (bb->loop_father);
}

isl::set
domain_table::once () const
{
  return isl_set_universe (isl_space_set_alloc (m_ctx, 0, 0));
}

/* No block of a loop runs more often than its header.  */
isl::set
domain_table::domain_of (basic_block bb) const
{
  if (!m_graph.contains (bb))
    return once ();
  if (m_block_runs.count (bb))
    return runs (bb).domain;
  const auto header = m_block_runs.find (bb->loop_father->header);
  return header == m_block_runs.end () ? isl::set () : header->second.domain;
}

/* All the edges must run throughout the domain of the block: a choice by an
   affine branch has no test that an expression could repeat.  */
bool
domain_table::is_chosen_by_data (basic_block bb) const
{
  if (bb == bb->loop_father->header || m_graph.only_live_edge (bb))
    return false;
  for (edge e : bb->preds)
    if (m_graph.is_error_block (e->src) || runs (e).guard.empty ()
        || !isl::is_subset (runs (bb).domain, runs (e).domain))
      return false;
  return true;
}

site
domain_table::site_of (gimple *stmt) const
{
  basic_block bb = gimple_bb (stmt);
  return { gimple_uid (stmt), bb->loop_father, bb, runs (bb) };
}

site
domain_table::site_of (gphi *phi, edge e) const
{
  unsigned order = m_graph.order_on (e);
  for (auto gsi = gsi_start_phis (e->dest); gsi.phi () != phi; gsi_next (&gsi))
    order += site_step;

  loop_p loop = find_common_loop (e->src->loop_father, e->dest->loop_father);
  /* Passing values on in the last iteration too keeps the domain whole.  */
  if (e->src == loop->latch && model_of (loop).is_tested_last)
    return { order, loop, e->src, runs (loop->header) };
  return { order, loop, e->src, runs (e) };
}

site
domain_table::site_after (loop_p loop) const
{
  const loop_model &model = model_of (loop);
  return { m_graph.order_after (loop), loop_outer (loop), model.exit->src,
           model.entry };
}

site
domain_table::final_site () const
{
  return { m_graph.final_order (),
           m_graph.parent (),
           m_graph.scope ().exit->src,
           { once () } };
}

} // namespace peepx::loops::modelling
