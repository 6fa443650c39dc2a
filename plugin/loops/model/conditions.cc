/* The points of a nest at which a comparison, or a flag made of comparisons,
   holds.  */

#include "loops/model/analysis.h"

namespace peepx::loops::modelling
{

namespace
{

bool
is_flag (tree value)
{
  return TREE_CODE (value) == SSA_NAME && TYPE_UNSIGNED (TREE_TYPE (value))
         && TYPE_PRECISION (TREE_TYPE (value)) == 1;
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

std::optional<analysis::comparison>
analysis::compare (tree_code code, tree left, tree right, gimple *user)
{
  /* Make no assumption about one side if the other is beyond reach.  */
  if (!evolve (left, loop_of (user)) || !evolve (right, loop_of (user)))
    {
      if (!m_failure.statement)
        m_failure.statement = user;
      return std::nullopt;
    }
  const auto minuend = exact (left, user);
  const auto subtrahend = minuend ? exact (right, user) : std::nullopt;
  if (!subtrahend)
    return std::nullopt;

  /* Two unrelated pointers, as the ends of a vector are, lie a parameter
     apart.  */
  polynomial difference = *minuend - *subtrahend;
  polynomial pointers;
  for (const auto &[symbols, factor] : difference.terms ())
    if (symbols.size () == 1
        && (*this)[symbols[0]].kind == symbol_kind::pointer)
      pointers += polynomial (symbols, factor);
  if (pointers.terms ().size () == 2 && varies (difference))
    {
      difference -= pointers;
      const int64_t unit = difference.content ();
      difference -= derived_parameter (-pointers, unit) * unit;
    }
  const int64_t content = difference.content ();
  return comparison{ content ? *difference.divided_by (content) : difference,
                     code };
}

/* The points around USER at which TEST holds.  */
std::optional<isl::set>
analysis::where (const comparison &test, gimple *user)
{
  const unsigned dimensions = depth (loop_of (user));
  auto left = affine (test.difference, dimensions, user);
  if (!left)
    return std::nullopt;
  auto *relation = test.code == LT_EXPR   ? isl_pw_aff_lt_set
                   : test.code == LE_EXPR ? isl_pw_aff_le_set
                   : test.code == GT_EXPR ? isl_pw_aff_gt_set
                   : test.code == GE_EXPR ? isl_pw_aff_ge_set
                   : test.code == EQ_EXPR ? isl_pw_aff_eq_set
                                          : isl_pw_aff_ne_set;
  return isl::set (isl_set_coalesce (
      relation (left->release (), affine (0, dimensions, user)->release ())));
}

std::optional<isl::set>
analysis::where (tree_code code, tree left, tree right, gimple *user)
{
  if (is_flag (left) && is_defined_inside (left) && integer_zerop (right)
      && (code == NE_EXPR || code == EQ_EXPR))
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
  return test ? where (*test, user) : std::nullopt;
}

/* Whether VALUE is unsigned, yet may stand for a negative number at USER.  */
bool
analysis::may_be_negative (tree value, gimple *user)
{
  tree type = TREE_TYPE (value);
  const isl::set domain = domain_of (gimple_bb (user));
  if (TREE_CODE (type) != INTEGER_TYPE || !TYPE_UNSIGNED (type)
      || TYPE_PRECISION (type) < 32 || !domain)
    return false;
  const auto found = evolve (value, loop_of (user));
  if (!found || found->is_exact || !varies (found->value))
    return false;
  const auto below = where ({ found->value, LT_EXPR }, user);
  return below
         && !isl::is_empty (isl_set_intersect_params (
             isl_set_intersect (below->copy (), domain.copy ()),
             m_facts.ranges.copy ()));
}

/* Where VALUE CODE BOUND holds, if a negative VALUE wraps beyond BOUND.  That
   is how GCC writes x >= 0 && x < 100, and how some people do.  */
std::optional<isl::set>
analysis::where_in_range (tree_code code, tree value, tree bound, gimple *user)
{
  const polynomial number = evolve (value, loop_of (user))->value;
  const auto limit = exact (bound, user);
  const auto plain
      = limit ? where ({ number - *limit, code }, user) : std::nullopt;
  tree half = signed_type_for (TREE_TYPE (value));
  const isl::set domain = domain_of (gimple_bb (user));
  if (!plain || !assume_fits (number, half, domain, user)
      || !assume_fits (*limit, half, domain, user))
    return std::nullopt;
  const bool is_below = code == LT_EXPR || code == LE_EXPR;
  return isl::set ((is_below ? isl_set_subtract : isl_set_union) (
      plain->copy (), where ({ number, LT_EXPR }, user)->release ()));
}

/* The points around USER at which the boolean FLAG, made of comparisons, is
   set.  */
std::optional<isl::set>
analysis::where_set (tree flag, gimple *user)
{
  auto *stmt = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (flag));
  if (!stmt || --m_search_steps_left < 0)
    return fail (cause::not_affine, user);
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree left = gimple_assign_rhs1 (stmt);
  if (TREE_CODE_CLASS (code) == tcc_comparison)
    return where (code, left, gimple_assign_rhs2 (stmt), user);
  if (code != BIT_AND_EXPR && code != BIT_IOR_EXPR)
    return fail (cause::not_affine, stmt);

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

} // namespace peepx::loops::modelling
