#include "loops/extract/evolution/conditions.h"

namespace peepx::loops::modelling
{

namespace
{

/* Whether VALUE is a name that can only be 0 or 1.  */
bool
is_flag (tree value)
{
  return TREE_CODE (value) == SSA_NAME && TYPE_UNSIGNED (TREE_TYPE (value))
         && TYPE_PRECISION (TREE_TYPE (value)) == 1;
}

/* Whether VALUE is x | y, as in GCC's form of x == 0 && y == 0.  */
bool
joins_bits (tree value)
{
  auto *stmt = TREE_CODE (value) == SSA_NAME
                   ? dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value))
                   : nullptr;
  return stmt && gimple_assign_rhs_code (stmt) == BIT_IOR_EXPR
         && TREE_CODE (gimple_assign_rhs2 (stmt)) == SSA_NAME;
}

/* The distance between the pointers A and B, if BB computes it; or null.  */
tree
distance_in (basic_block bb, tree a, tree b)
{
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    if (auto *stmt = dyn_cast<gassign *> (gsi_stmt (gsi));
        stmt && gimple_assign_rhs_code (stmt) == POINTER_DIFF_EXPR)
      if (tree to = gimple_assign_rhs1 (stmt), from = gimple_assign_rhs2 (stmt);
          (to == a && from == b) || (to == b && from == a))
        return gimple_assign_lhs (stmt);
  return NULL_TREE;
}

} // namespace

/* Dividing by the common factor turns a comparison of pointers into one of
   subscripts.  */
std::optional<comparison>
condition_analysis::compare (tree_code code, tree left, tree right,
                             gimple *user)
{
  /* Make no assumption about one side if the other is beyond reach.  */
  if (!m_evolver.evolve (left, m_graph.loop_of (user))
      || !m_evolver.evolve (right, m_graph.loop_of (user)))
    {
      m_refusals.blame (user);
      return std::nullopt;
    }
  const auto minuend = m_evolver.exact (left, user);
  const auto subtrahend
      = minuend ? m_evolver.exact (right, user) : std::nullopt;
  if (!subtrahend)
    return std::nullopt;

  /* Two unrelated pointers, as the ends of a vector are, lie a parameter
     apart.  */
  polynomial difference = *minuend - *subtrahend;
  polynomial pointers;
  for (const auto &[symbols, factor] : difference.terms ())
    if (symbols.size () == 1 && m_symbols.is_pointer (symbols[0]))
      pointers += polynomial (symbols, factor);
  if (pointers.terms ().size () == 2 && m_symbols.varies (difference))
    {
      difference -= pointers;
      const int64_t unit = difference.content ();
      difference -= m_symbols.derived_parameter (-pointers, unit) * unit;
    }
  const int64_t content = difference.content ();
  return comparison{ content ? *difference.divided_by (content) : difference,
                     code };
}

/* Some forms get special treatment before the plain one is tried: a test of a
   flag or of joined bits, a range test that relies on wrapping, and a test of
   two pointers whose distance is already a parameter.  */
std::optional<isl::set>
condition_analysis::where (tree_code code, tree left, tree right, gimple *user)
{
  if ((is_flag (left) || joins_bits (left)) && m_graph.is_defined_inside (left)
      && integer_zerop (right) && (code == NE_EXPR || code == EQ_EXPR))
    if (auto set = where_set (left, user))
      return code == NE_EXPR ? *set
                             : isl::set (isl_set_complement (set->release ()));
  if (code != EQ_EXPR && code != NE_EXPR)
    {
      if (may_be_negative (left, user))
        return where_in_range (code, left, right, user);
      if (may_be_negative (right, user))
        return where_in_range (swap_tree_comparison (code), right, left, user);
    }
  /* std::copy asks whether its range is empty.  */
  else if (tree length = distance_in (gimple_bb (user), left, right))
    if (auto set
        = where (code, length, build_zero_cst (TREE_TYPE (length)), user))
      return set;
  const auto test = compare (code, left, right, user);
  return test ? m_symbols.where (*test, user) : std::nullopt;
}

/* Whether VALUE is unsigned, yet may stand for a negative number at USER.
   Assuming that it does not wrap would then make the check fail on ordinary
   input.  */
bool
condition_analysis::may_be_negative (tree value, gimple *user)
{
  tree type = TREE_TYPE (value);
  const isl::set domain = m_domains.domain_of (gimple_bb (user));
  if (TREE_CODE (type) != INTEGER_TYPE || !TYPE_UNSIGNED (type)
      || TYPE_PRECISION (type) < 32 || !domain)
    return false;
  const auto found = m_evolver.evolve (value, m_graph.loop_of (user));
  if (!found || found->is_exact || !m_symbols.varies (found->value))
    return false;
  const auto below = m_symbols.where ({ found->value, LT_EXPR }, user);
  return below
         && !isl::is_empty (isl_set_intersect_params (
             isl_set_intersect (below->copy (), domain.copy ()),
             m_facts.ranges.copy ()));
}

/* Where VALUE CODE BOUND holds, if a negative VALUE wraps beyond BOUND.  That
   is how GCC writes x >= 0 && x < 100, and how some people do.  */
std::optional<isl::set>
condition_analysis::where_in_range (tree_code code, tree value, tree bound,
                                    gimple *user)
{
  const polynomial number
      = m_evolver.evolve (value, m_graph.loop_of (user))->value;
  const auto limit = m_evolver.exact (bound, user);
  const auto plain = limit ? m_symbols.where ({ number - *limit, code }, user)
                           : std::nullopt;
  tree half = signed_type_for (TREE_TYPE (value));
  const isl::set domain = m_domains.domain_of (gimple_bb (user));
  if (!plain || !m_assumptions.assume_fits (number, half, domain, user)
      || !m_assumptions.assume_fits (*limit, half, domain, user))
    return std::nullopt;
  /* A negative value wraps to the upper half of the type, and the bound has
     been assumed to lie in the lower.  */
  const bool is_below = code == LT_EXPR || code == LE_EXPR;
  return isl::set ((is_below ? isl_set_subtract : isl_set_union) (
      plain->copy (), m_symbols.where ({ number, LT_EXPR }, user)->release ()));
}

std::optional<isl::set>
condition_analysis::where_set (tree flag, gimple *user)
{
  auto *stmt = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (flag));
  if (!stmt || !m_evolver.take_search_step ())
    return refuse (cause::not_affine, user);
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree left = gimple_assign_rhs1 (stmt);
  if (TREE_CODE_CLASS (code) == tcc_comparison)
    return where (code, left, gimple_assign_rhs2 (stmt), user);
  if (code != BIT_AND_EXPR && code != BIT_IOR_EXPR)
    return refuse (cause::not_affine, stmt);

  tree zero = build_zero_cst (TREE_TYPE (flag));
  auto first = where (NE_EXPR, left, zero, user);
  auto second = first ? where (NE_EXPR, gimple_assign_rhs2 (stmt), zero, user)
                      : std::nullopt;
  if (!second)
    return std::nullopt;
  return isl::set (isl_set_coalesce (
      (code == BIT_AND_EXPR ? isl_set_intersect : isl_set_union) (
          first->release (), second->release ())));
}

/* Once the block has been reached, its edges have the answer.  */
std::optional<isl::set>
condition_analysis::entered_by (gphi *phi, edge e)
{
  basic_block bb = gimple_bb (phi);
  if (m_domains.has_reached (bb))
    {
      if (m_domains.runs (e).guard != m_domains.runs (bb).guard)
        return refuse (cause::data_dependent, phi);
      return m_domains.runs (e).domain;
    }

  /* A choice within an exit test comes before its loop has a domain.  */
  basic_block above = get_immediate_dominator (CDI_DOMINATORS, bb);
  if (e->src != above && single_pred_p (e->src) && single_succ_p (e->src))
    e = single_pred_edge (e->src);
  auto *test = safe_dyn_cast<gcond *> (last_stmt (above));
  if (e->src != above || !test || above->loop_father != bb->loop_father)
    return refuse (cause::not_affine, phi);
  auto taken = where (gimple_cond_code (test), gimple_cond_lhs (test),
                      gimple_cond_rhs (test), test);
  if (taken && e->flags & EDGE_FALSE_VALUE)
    return isl::set (isl_set_complement (taken->release ()));
  return taken;
}

} // namespace peepx::loops::modelling
