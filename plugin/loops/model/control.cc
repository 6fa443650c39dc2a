/* When each block of a region runs.  An affine branch narrows the domain; a
   branch on data adds to the guard.  */

#include "loops/detect/reallocation.h"
#include "loops/model/analysis.h"

namespace peepx::loops::modelling
{

namespace
{

constexpr size_t max_alternatives = 8;
constexpr int max_domain_pieces = 12;

/* Every site has a twin: see analysis::site_of.  */
constexpr unsigned site_step = 2;

std::pair<int, int>
ends (const_edge e)
{
  return { e->src->index, e->dest->index };
}

data_guard
narrowed (data_guard guard, outcome also)
{
  if (guard.empty ())
    guard.emplace_back ();
  for (auto &alternative : guard)
    alternative.push_back (also);
  return guard;
}

/* The child of OUTER that is or holds INNER.  */
loop_p
child_toward (loop_p outer, loop_p inner)
{
  return superloop_at_depth (inner, loop_depth (outer) + 1);
}

} // namespace

analysis::analysis (const region &region, const isl::context &isl,
                    std::set<const gimple *> &data_tests)
    : m_region (region), m_isl (isl), m_data_tests (data_tests)
{
  m_facts.ranges = isl_set_params (universe (0).release ());
}

bool
analysis::contains (const_basic_block bb) const
{
  return bb && m_block_indices.count (bb->index) != 0;
}

edge
analysis::way_round (basic_block bb) const
{
  for (unsigned i = 0; EDGE_COUNT (bb->preds) == 2 && i < 2; i++)
    if (is_left_out (EDGE_PRED (bb, i)->src)
        && !is_left_out (EDGE_PRED (bb, 1 - i)->src))
      return EDGE_PRED (bb, 1 - i);
  return nullptr;
}

bool
analysis::is_defined_inside (tree value) const
{
  return TREE_CODE (value) == SSA_NAME
         && contains (gimple_bb (SSA_NAME_DEF_STMT (value)));
}

const loop_model &
analysis::model_of (const class loop *loop) const
{
  return m_loops.at (loop->num);
}

unsigned
analysis::depth (const class loop *loop) const
{
  return loop_depth (loop) - loop_depth (m_region.parent ());
}

const execution &
analysis::runs (basic_block bb) const
{
  return m_block_runs.at (bb->index);
}

const execution &
analysis::runs (edge e) const
{
  return m_edge_runs.at (ends (e));
}

/* Covers the points at which BB runs, even if it has not been reached yet.
   Null if BB is in the loop whose exit test is being modelled.  */
isl::set
analysis::domain_of (basic_block bb) const
{
  if (!contains (bb))
    return universe (0);
  if (m_block_runs.count (bb->index))
    return runs (bb).domain;
  const auto header = m_block_runs.find (bb->loop_father->header->index);
  return header == m_block_runs.end () ? isl::set () : header->second.domain;
}

/* Appends the blocks of LOOP that FIRST leads to, each after its predecessors.
   Fails on a cycle that is not a natural loop.  */
bool
analysis::order_blocks (loop_p loop, basic_block first)
{
  if (depth (loop) > 0)
    m_left_out.merge (reallocation_blocks (loop));
  std::map<int, unsigned> edges_seen;
  std::vector<basic_block> ready = { first };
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
          follow (get_loop_exit_edges (bb->loop_father)[0]);
          continue;
        }
      if (!is_left_out (bb))
        m_blocks.push_back (bb);
      m_block_indices.insert (bb->index);
      for (edge e : bb->succs)
        follow (e);
    }
  return edges_seen.empty ();
}

/* Gives statements their order as their uid, and PHIs that of their block.  */
void
analysis::number_sites ()
{
  unsigned order = 0;
  auto number_edge = [&] (edge e) {
    m_edge_orders[ends (e)] = order;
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
          loop_model &model = m_loops[bb->loop_father->num];
          model.exit = get_loop_exit_edges (bb->loop_father)[0];
          model.order_after = order;
          order += site_step;
          number_edge (model.exit);
        }
    }
  m_final_order = order;
}

site
analysis::site_of (gimple *stmt) const
{
  basic_block bb = gimple_bb (stmt);
  return { gimple_uid (stmt), bb->loop_father, bb, runs (bb) };
}

site
analysis::site_of (gphi *phi, edge e) const
{
  unsigned order = m_edge_orders.at (ends (e));
  for (auto gsi = gsi_start_phis (e->dest); gsi.phi () != phi; gsi_next (&gsi))
    order += site_step;

  loop_p loop = find_common_loop (e->src->loop_father, e->dest->loop_father);
  /* Passing values on in the last iteration too keeps the domain whole.  */
  if (e->src == loop->latch && model_of (loop).is_tested_last)
    return { order, loop, e->src, runs (loop->header) };
  return { order, loop, e->src, runs (e) };
}

site
analysis::site_after (loop_p loop) const
{
  const loop_model &model = model_of (loop);
  return { model.order_after, loop_outer (loop), model.exit->src, model.entry };
}

site
analysis::final_site () const
{
  return {
    m_final_order, m_region.parent (), m_region.exit->src, { universe (0) }
  };
}

bool
analysis::assume_set (tree flag, gimple *user)
{
  if (TREE_CODE (flag) != SSA_NAME || !contains (gimple_bb (user)))
    {
      fail (cause::call, user);
      return false;
    }
  const auto value = evolve_invariant (flag);
  const auto clear
      = value ? where ({ value->value, EQ_EXPR }, user) : std::nullopt;
  if (clear)
    exclude (isl_set_intersect (clear->copy (),
                                runs (gimple_bb (user)).domain.copy ()));
  return clear.has_value ();
}

bool
analysis::model_control ()
{
  if (!order_blocks (m_region.parent (), m_region.entry->dest))
    {
      fail (cause::irreducible, nullptr);
      return false;
    }
  number_sites ();
  m_edge_runs[ends (m_region.entry)] = { universe (0) };
  for (basic_block bb : m_blocks)
    if (!model_block (bb) || m_isl.failed ())
      return false;
  m_settled_assumptions = m_facts.assumptions.size ();
  m_has_modelled_control = true;
  return true;
}

bool
analysis::model_block (basic_block bb)
{
  loop_p loop = bb->loop_father;
  if (bb == loop->header)
    {
      if (!model_loop (loop))
        return false;
    }
  else if (const auto joined = join (bb))
    m_block_runs[bb->index] = *joined;
  else
    return false;

  if (depth (loop) > 0 && model_of (loop).exit->src == bb)
    {
      const loop_model &model = model_of (loop);
      for (edge e : bb->succs)
        m_edge_runs[ends (e)]
            = e == model.exit ? model.entry
                              : execution{ model.body, model.entry.guard };
      return true;
    }
  if (auto *test = safe_dyn_cast<gcond *> (last_stmt (bb)))
    return model_branch (test);
  m_edge_runs[ends (single_succ_edge (bb))] = runs (bb);
  return true;
}

/* Whether every path from ABOVE reaches BB within one iteration of the loop
   around BB.  GCC's post-dominators cannot tell inside an endless loop.  */
bool
analysis::always_leads_to (basic_block above, basic_block bb) const
{
  std::vector<basic_block> reached = { above };
  std::set<int> seen = { above->index, bb->index };
  for (size_t i = 0; i < reached.size (); i++)
    for (edge e : reached[i]->succs)
      {
        if (e == m_region.exit || e->dest == bb->loop_father->header
            || !flow_bb_inside_loop_p (bb->loop_father, e->dest))
          return false;
        if (seen.insert (e->dest->index).second)
          reached.push_back (e->dest);
      }
  return true;
}

/* When BB, which is not a header, runs.  */
std::optional<execution>
analysis::join (basic_block bb)
{
  if (single_pred_p (bb))
    return runs (single_pred_edge (bb));
  if (edge only = way_round (bb))
    return runs (only);

  basic_block above = get_immediate_dominator (CDI_DOMINATORS, bb);
  if (always_leads_to (above, bb))
    return above->loop_father == bb->loop_father
               ? runs (above)
               : model_of (child_toward (bb->loop_father, above->loop_father))
                     .entry;

  execution result = runs (EDGE_PRED (bb, 0));
  for (unsigned i = 1; i < EDGE_COUNT (bb->preds); i++)
    {
      const execution &other = runs (EDGE_PRED (bb, i));
      if (other.guard == result.guard)
        result.domain = isl_set_coalesce (
            isl_set_union (result.domain.release (), other.domain.copy ()));
      else if (isl_set_is_equal (result.domain.get (), other.domain.get ())
                   == isl_bool_true
               && !result.guard.empty () && !other.guard.empty ()
               && result.guard.size () + other.guard.size ()
                      <= max_alternatives)
        result.guard.insert (result.guard.end (), other.guard.begin (),
                             other.guard.end ());
      else
        {
          demote_tests (above, bb);
          return fail (cause::unsafe_condition, last_stmt (above));
        }
    }
  return result;
}

/* The `else' of `if (i > 0 && a[i] > 0)' has no one domain and guard, unless
   the tests from ABOVE to BB all count as tests on data.  */
void
analysis::demote_tests (basic_block above, basic_block bb)
{
  for (auto each = std::find (m_blocks.begin (), m_blocks.end (), above);
       *each != bb; ++each)
    if ((*each)->loop_father == bb->loop_father && !single_succ_p (*each))
      m_data_tests.insert (last_stmt (*each));
}

/* Assumes that the branch before E always goes the other way.  */
bool
analysis::assume_not_taken (edge e)
{
  auto *test = as_a<gcond *> (last_stmt (e->src));
  tree left = gimple_cond_lhs (test), right = gimple_cond_rhs (test);
  tree_code code = gimple_cond_code (test);
  if (e->flags & EDGE_FALSE_VALUE)
    code = invert_tree_comparison (code, false);

  if (POINTER_TYPE_P (TREE_TYPE (left)) && code == EQ_EXPR
      && integer_zerop (right))
    {
      const auto pointer = evolve (left, loop_of (test));
      if (pointer && !varies (pointer->value))
        {
          m_facts.assumptions.emplace_back ().not_null = pointer->value;
          return true;
        }
    }
  else if (const auto taken = where (code, left, right, test))
    {
      exclude (
          isl_set_intersect (taken->copy (), runs (e->src).domain.copy ()));
      return true;
    }
  fail (cause::reallocation, test);
  return false;
}

bool
analysis::model_branch (gcond *test)
{
  m_settled_assumptions = m_facts.assumptions.size ();
  const execution &before = runs (gimple_bb (test));
  for (edge e : gimple_bb (test)->succs)
    if (is_left_out (e->dest))
      {
        for (edge each : e->src->succs)
          m_edge_runs[ends (each)] = before;
        return assume_not_taken (e);
      }

  const auto taken
      = m_data_tests.count (test) != 0
            ? std::nullopt
            : where (gimple_cond_code (test), gimple_cond_lhs (test),
                     gimple_cond_rhs (test), test);
  for (edge e : gimple_bb (test)->succs)
    {
      const bool is_true = (e->flags & EDGE_TRUE_VALUE) != 0;
      execution after = before;
      if (taken)
        after.domain = isl_set_coalesce (
            (is_true ? isl_set_intersect : isl_set_subtract) (
                before.domain.copy (), taken->copy ()));
      else
        after.guard = narrowed (before.guard, { test, is_true });
      if (isl_set_n_basic_set (after.domain.get ()) > max_domain_pieces)
        {
          fail (cause::too_many_operations, test);
          return false;
        }
      m_edge_runs[ends (e)] = after;
    }
  return true;
}

} // namespace peepx::loops::modelling
