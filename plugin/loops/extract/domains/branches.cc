#include "loops/extract/domains/branches.h"

namespace peepx::loops::modelling
{

namespace
{

/* Guards and domains that are more ragged than this give poor code, slowly.  */
constexpr size_t max_alternatives = 8;
constexpr int max_domain_pieces = 12;

/* The child of OUTER that is or holds INNER.  */
loop_p
child_toward (loop_p outer, loop_p inner)
{
  return superloop_at_depth (inner, loop_depth (outer) + 1);
}

class branch_analysis : analysis
{
public:
  branch_analysis (context &shared, evolver &values,
                   condition_analysis &conditions,
                   std::set<const gimple *> &data_tests)
      : analysis (shared), m_table (shared.domains), m_evolver (values),
        m_conditions (conditions), m_bounds (shared, values, conditions),
        m_data_tests (data_tests)
  {
  }

  bool model_block (basic_block bb);

private:
  bool always_leads_to (basic_block above, basic_block bb) const;
  std::optional<execution> join (basic_block bb);
  void demote_tests (basic_block above, basic_block bb);
  bool assume_false (const comparison &compared, gcond *test);
  bool assume_not_taken (edge e);
  bool model_branch (gcond *test);

  /* The same as m_domains, but for writing.  */
  domain_table &m_table;
  evolver &m_evolver;
  condition_analysis &m_conditions;
  loop_bound_analysis m_bounds;
  std::set<const gimple *> &m_data_tests;
};

/* Finds when BB and the edges out of it run, from the edges into it.  A loop's
   exit runs just as often as its entry.  */
bool
branch_analysis::model_block (basic_block bb)
{
  loop_p loop = bb->loop_father;
  if (bb == loop->header)
    {
      if (!m_bounds.model_loop (loop))
        return false;
    }
  else if (const auto joined = join (bb))
    m_table.set (bb, *joined);
  else
    return false;

  if (m_graph.depth (loop) > 0 && m_domains.model_of (loop).exit->src == bb)
    {
      const loop_model &model = m_domains.model_of (loop);
      for (edge e : bb->succs)
        m_table.set (e, e == model.exit
                            ? model.entry
                            : execution{ model.body, model.entry.guard });
      return true;
    }
  if (auto *test = safe_dyn_cast<gcond *> (last_stmt (bb)))
    return model_branch (test);
  m_table.set (single_succ_edge (bb), m_domains.runs (bb));
  return true;
}

/* Whether every path from ABOVE reaches BB within one iteration of the loop
   around BB.  GCC's post-dominators cannot tell inside an endless loop.  */
bool
branch_analysis::always_leads_to (basic_block above, basic_block bb) const
{
  std::vector<basic_block> reached = { above };
  std::set<int> seen = { above->index, bb->index };
  for (size_t i = 0; i < reached.size (); i++)
    for (edge e : reached[i]->succs)
      {
        if (m_graph.is_error_edge (e))
          continue;
        if (e == m_graph.scope ().exit || e->dest == bb->loop_father->header
            || !flow_bb_inside_loop_p (bb->loop_father, e->dest))
          return false;
        if (seen.insert (e->dest->index).second)
          reached.push_back (e->dest);
      }
  return true;
}

/* When BB, which is not a header, runs.  Where all the ways of a branch meet
   again, that is just as before the branch.  Otherwise the edges must agree on
   the guard or on the domain, so that the other can be united.  */
std::optional<execution>
branch_analysis::join (basic_block bb)
{
  if (single_pred_p (bb))
    return m_domains.runs (single_pred_edge (bb));
  if (edge only = m_graph.only_live_edge (bb))
    return m_domains.runs (only);

  basic_block above = get_immediate_dominator (CDI_DOMINATORS, bb);
  if (always_leads_to (above, bb))
    return above->loop_father == bb->loop_father
               ? m_domains.runs (above)
               : m_domains
                     .model_of (
                         child_toward (bb->loop_father, above->loop_father))
                     .entry;

  execution result = m_domains.runs (EDGE_PRED (bb, 0));
  for (unsigned i = 1; i < EDGE_COUNT (bb->preds); i++)
    {
      const execution &other = m_domains.runs (EDGE_PRED (bb, i));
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
          return refuse (cause::unsafe_condition, last_stmt (above));
        }
    }
  return result;
}

/* The `else' of `if (i > 0 && a[i] > 0)' has no one domain and guard, unless
   the tests from ABOVE to BB all count as tests on data.  */
void
branch_analysis::demote_tests (basic_block above, basic_block bb)
{
  for (auto each = std::find (m_graph.blocks ().begin (),
                              m_graph.blocks ().end (), above);
       *each != bb; ++each)
    if ((*each)->loop_father == bb->loop_father && !single_succ_p (*each))
      m_data_tests.insert (last_stmt (*each));
}

/* Assumes that COMPARED, an inequality such as i * n + j >= size that isl
   cannot hold, never holds at TEST: the margin by which it fails is never
   negative.  */
bool
branch_analysis::assume_false (const comparison &compared, gcond *test)
{
  const tree_code code = compared.code;
  if (code == EQ_EXPR || code == NE_EXPR)
    return false;
  const polynomial margin
      = compared.difference * (code == GE_EXPR || code == GT_EXPR ? -1 : 1)
        - (code == GE_EXPR || code == LE_EXPR ? 1 : 0);
  return m_assumptions.assume_fits (margin, unsigned_type_node,
                                    m_domains.runs (gimple_bb (test)).domain,
                                    test);
}

/* Assumes that the branch before E, which leads to an error, always goes the
   other way.  */
bool
branch_analysis::assume_not_taken (edge e)
{
  auto *test = as_a<gcond *> (last_stmt (e->src));
  tree left = gimple_cond_lhs (test), right = gimple_cond_rhs (test);
  tree_code code = gimple_cond_code (test);
  if (e->flags & EDGE_FALSE_VALUE)
    code = invert_tree_comparison (code, false);

  /* `if (!allocated (u))' tests a pointer, which isl cannot hold.  */
  if (POINTER_TYPE_P (TREE_TYPE (left)) && code == EQ_EXPR
      && integer_zerop (right))
    {
      const auto pointer = m_evolver.evolve (left, m_graph.loop_of (test));
      if (pointer && !m_symbols.varies (pointer->value))
        {
          m_assumptions.assume_not_null (pointer->value);
          return true;
        }
    }
  else if (const auto taken = m_conditions.where (code, left, right, test))
    {
      m_assumptions.exclude (isl_set_intersect (
          taken->copy (), m_domains.runs (e->src).domain.copy ()));
      return true;
    }
  else if (const auto compared = m_conditions.compare (code, left, right, test);
           compared && assume_false (*compared, test))
    return true;
  refuse (m_graph.may_stop_early () ? cause::error_test : cause::reallocation,
          test);
  return false;
}

/* Finds when each way of TEST, which is not an exit test, is taken.  */
bool
branch_analysis::model_branch (gcond *test)
{
  m_assumptions.settle ();
  const execution &before = m_domains.runs (gimple_bb (test));
  /* A branch to an error narrows nothing, as it is never taken.  */
  for (edge e : gimple_bb (test)->succs)
    if (m_graph.is_error_edge (e))
      {
        for (edge each : e->src->succs)
          m_table.set (each, before);
        return assume_not_taken (e);
      }

  const auto taken = m_data_tests.count (test) != 0
                         ? std::nullopt
                         : m_conditions.where (gimple_cond_code (test),
                                               gimple_cond_lhs (test),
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
        after.guard = conjunction (before.guard, { { { test, is_true } } });
      if (isl_set_n_basic_set (after.domain.get ()) > max_domain_pieces)
        {
          refuse (cause::too_many_operations, test);
          return false;
        }
      m_table.set (e, after);
    }
  return true;
}

} // namespace

bool
find_domains (context &shared, evolver &values, condition_analysis &conditions,
              std::set<const gimple *> &data_tests)
{
  branch_analysis walker (shared, values, conditions, data_tests);
  shared.domains.set (shared.graph.scope ().entry,
                      { shared.symbols.universe (0) });
  for (basic_block bb : shared.graph.blocks ())
    if (!walker.model_block (bb) || shared.isl.failed ())
      return false;
  shared.assumptions.settle ();
  shared.domains.is_complete = true;
  return true;
}

} // namespace peepx::loops::modelling
