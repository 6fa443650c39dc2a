#include "loops/extract/context/graph.h"

#include "loops/query/error-blocks.h"
#include "loops/query/error-exits.h"
#include "loops/query/loop-tree.h"

namespace peepx::loops::modelling
{

namespace
{

/* FIRST, and all the edges that they lead to without passing END.  */
std::set<edge>
edges_from (std::set<edge> first, edge end)
{
  std::vector<edge> pending (first.begin (), first.end ());
  while (!pending.empty ())
    {
      edge last = pending.back ();
      pending.pop_back ();
      for (edge e : last->dest->succs)
        if (first.insert (e).second && e != end)
          pending.push_back (e);
    }
  return first;
}

/* Whether USE is reached by one of EDGES.  */
bool
is_reached (use_operand_p use, const std::set<edge> &edges)
{
  if (auto *phi = dyn_cast<gphi *> (USE_STMT (use)))
    return edges.count (gimple_phi_arg_edge (phi, PHI_ARG_INDEX_FROM_USE (use)))
           != 0;
  for (edge e : gimple_bb (USE_STMT (use))->preds)
    if (edges.count (e) != 0)
      return true;
  return false;
}

} // namespace

std::optional<region_graph>
region_graph::of (const region &scope)
{
  region_graph graph (scope);
  if (!graph.order_blocks (scope.parent (), scope.entry->dest))
    return std::nullopt;
  graph.number_sites ();
  for (loop_p nest : scope.nests)
    for (edge exit : error_exits (nest))
      graph.m_error_exits.insert (exit);
  if (!graph.m_error_exits.empty ())
    {
      graph.m_after_exit = edges_from ({ scope.exit }, scope.entry);
      graph.m_after_error = edges_from (graph.m_error_exits, scope.entry);
    }
  return graph;
}

/* A report may end in longjmp or exit.  */
bool
region_graph::may_stop_early () const
{
  return !m_error_exits.empty ()
         || (!m_error_blocks.empty ()
             && std::none_of (m_region.nests.begin (), m_region.nests.end (),
                              may_reallocate));
}

bool
region_graph::can_follow_exit (use_operand_p use) const
{
  return m_error_exits.empty () || is_reached (use, m_after_exit);
}

bool
region_graph::can_follow_error (use_operand_p use) const
{
  return is_reached (use, m_after_error);
}

bool
region_graph::contains (const_basic_block bb) const
{
  return bb && m_block_indices.count (bb->index) != 0;
}

bool
region_graph::is_defined_inside (tree value) const
{
  return TREE_CODE (value) == SSA_NAME
         && contains (gimple_bb (SSA_NAME_DEF_STMT (value)));
}

edge
region_graph::only_live_edge (basic_block bb) const
{
  edge live = nullptr;
  for (edge e : bb->preds)
    if (!is_error_block (e->src) && std::exchange (live, e))
      return nullptr;
  return single_pred_p (bb) ? nullptr : live;
}

unsigned
region_graph::depth (const class loop *loop) const
{
  return loop_depth (loop) - loop_depth (m_region.parent ());
}

loop_p
region_graph::loop_of (const gimple *stmt) const
{
  return contains (gimple_bb (stmt)) ? gimple_bb (stmt)->loop_father
                                     : parent ();
}

unsigned
region_graph::order_on (edge e) const
{
  return m_edge_orders.at (e);
}

/* Appends the blocks of LOOP that FIRST leads to, each after its predecessors.
   An inner loop counts as one block, so it is never interleaved with others.
   Fails if some block is left waiting, as it is on an irreducible cycle.  */
bool
region_graph::order_blocks (loop_p loop, basic_block first)
{
  if (depth (loop) > 0)
    m_error_blocks.merge (error_blocks (loop));
  std::map<int, unsigned> edges_seen;
  std::vector<basic_block> ready = { first };
  /* A block is ready once all the edges into it have been seen.  A header is
     ready at once, as its other edge comes from the latch.  */
  auto follow = [&] (edge e) {
    if (e == m_region.exit || e->dest == loop->header
        || !flow_bb_inside_loop_p (loop, e->dest))
      return;
    const bool is_header = e->dest->loop_father != loop;
    if (is_header
        || ++edges_seen[e->dest->index] == EDGE_COUNT (e->dest->preds))
      {
        edges_seen.erase (e->dest->index);
        ready.push_back (e->dest);
      }
  };

  while (!ready.empty ())
    {
      basic_block bb = ready.back ();
      ready.pop_back ();
      if (bb->loop_father != loop)
        {
          if (!order_blocks (bb->loop_father, bb))
            return false;
          follow (exit_of (bb->loop_father));
          continue;
        }
      if (!is_error_block (bb))
        m_blocks.push_back (bb);
      m_block_indices.insert (bb->index);
      for (edge e : bb->succs)
        follow (e);
    }
  return edges_seen.empty ();
}

/* Debug statements take no number, so that -g changes nothing.  */
void
region_graph::number_sites ()
{
  unsigned order = 0;
  /* Each PHI gets a place on each edge, where the model assigns to it.  */
  auto number_edge = [&] (edge e) {
    m_edge_orders[e] = order;
    for (auto gsi = gsi_start_phis (e->dest); !gsi_end_p (gsi); gsi_next (&gsi))
      order += site_step;
  };

  number_edge (m_region.entry);
  for (basic_block bb : m_blocks)
    {
      for (auto gsi = gsi_start_phis (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        gimple_set_uid (gsi.phi (), order);
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (!is_gimple_debug (gsi_stmt (gsi)))
          gimple_set_uid (gsi_stmt (gsi), order += site_step);
      order += site_step;
      for (edge e : bb->succs)
        if (!loop_exit_edge_p (bb->loop_father, e))
          number_edge (e);

      /* A latch comes last in its loop.  */
      if (bb == bb->loop_father->latch)
        {
          m_orders_after[bb->loop_father->num] = order;
          order += site_step;
          number_edge (exit_of (bb->loop_father));
        }
    }
  m_final_order = order;
}

} // namespace peepx::loops::modelling
