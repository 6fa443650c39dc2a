/* Integers and addresses as polynomials in iterators and parameters.

   Sums and products are right modulo the size of their type, which is all that
   an address needs.  Widening, comparing and dividing need the very value: see
   analysis::exact.  */

#include "loops/model/analysis.h"

namespace peepx::loops::modelling
{

namespace
{

/* How far to follow definitions that lie before the region.  */
constexpr unsigned max_outside_depth = 12;
constexpr int64_t max_exact_coefficient = int64_t (1) << 32;
constexpr unsigned max_chain = 200;
constexpr int max_function_pieces = 8;

bool
is_countable (tree type)
{
  return POINTER_TYPE_P (type)
         || (INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) <= 64);
}

int64_t
signed_value (tree constant)
{
  return wi::to_wide (constant).to_shwi ();
}

/* Whether every value of the type FROM is one of TO.  */
bool
is_subrange (tree from, tree to)
{
  if (TYPE_UNSIGNED (from) == TYPE_UNSIGNED (to))
    return TYPE_PRECISION (from) <= TYPE_PRECISION (to);
  return TYPE_UNSIGNED (from) && TYPE_PRECISION (from) < TYPE_PRECISION (to);
}

/* Whether following STMT, which lies before the region, would tie values
   together without making two parameters out of one.  */
bool
is_worth_following (gassign *stmt)
{
  /* Such a name must not be made to live longer.  */
  if (stmt_references_abnormal_ssa_name (stmt))
    return false;
  switch (gimple_assign_rhs_code (stmt))
    {
    case PLUS_EXPR:
    case MINUS_EXPR:
      return TREE_CODE (gimple_assign_rhs1 (stmt)) == INTEGER_CST
             || TREE_CODE (gimple_assign_rhs2 (stmt)) == INTEGER_CST;
    CASE_CONVERT:
    case SSA_NAME:
    case ADDR_EXPR:
    case POINTER_PLUS_EXPR:
    case MULT_EXPR:
    case NEGATE_EXPR:
    case BIT_NOT_EXPR:
      return true;
    default:
      return false;
    }
}

/* DIVIDEND CODE DIVISOR, or null if isl has no such function.  */
isl::pw_aff
by_constant (tree_code code, isl::pw_aff dividend, int64_t divisor)
{
  isl_ctx *ctx = isl_pw_aff_get_ctx (dividend.get ());
  if (code == RSHIFT_EXPR && divisor >= 0 && divisor < 31)
    code = FLOOR_DIV_EXPR, divisor = int64_t (1) << divisor;
  else if (code == BIT_AND_EXPR && divisor > 0 && pow2p_hwi (divisor + 1))
    code = FLOOR_MOD_EXPR, divisor++;
  if (divisor <= 0 || divisor > 4096 || !ctx)
    return {};

  isl::val value = isl_val_int_from_si (ctx, divisor);
  isl::pw_aff constant = isl_pw_aff_val_on_domain (
      isl_pw_aff_domain (dividend.copy ()), value.copy ());
  switch (code)
    {
    case TRUNC_DIV_EXPR:
      return isl_pw_aff_tdiv_q (dividend.release (), constant.release ());
    case TRUNC_MOD_EXPR:
      return isl_pw_aff_tdiv_r (dividend.release (), constant.release ());
    case EXACT_DIV_EXPR:
    case FLOOR_DIV_EXPR:
      return isl_pw_aff_floor (
          isl_pw_aff_scale_down_val (dividend.release (), value.release ()));
    case FLOOR_MOD_EXPR:
      return isl_pw_aff_mod_val (dividend.release (), value.release ());
    default:
      return {};
    }
}

} // namespace

/* The loop around STMT, or around the region if STMT lies before it.  */
loop_p
analysis::loop_of (const gimple *stmt) const
{
  return contains (gimple_bb (stmt)) ? gimple_bb (stmt)->loop_father
                                     : m_region.parent ();
}

const evolution *
analysis::known_evolution (tree name) const
{
  const auto known = m_evolutions.find (SSA_NAME_VERSION (name));
  return known == m_evolutions.end () ? nullptr : &known->second;
}

std::optional<evolution>
analysis::evolve (tree value, loop_p at)
{
  tree type = TREE_TYPE (value);
  gimple *definition
      = TREE_CODE (value) == SSA_NAME ? SSA_NAME_DEF_STMT (value) : nullptr;
  if (!is_countable (type))
    return fail (cause::data_dependent, nullptr);
  if (TREE_CODE (value) == INTEGER_CST && !POINTER_TYPE_P (type))
    {
      const bool fits = tree_fits_shwi_p (value);
      const polynomial constant
          = fits ? tree_to_shwi (value) : signed_value (value);
      if (constant.is_too_large ())
        return fail (cause::not_affine, nullptr);
      return evolution{ constant, fits };
    }
  if (TREE_CODE (value) == ADDR_EXPR)
    {
      poly_int64 offset;
      tree object
          = get_addr_base_and_unit_offset (TREE_OPERAND (value, 0), &offset);
      if (!object || !offset.is_constant () || TREE_CODE (object) == MEM_REF)
        return fail (cause::unsupported_access, nullptr);
      return evolution{
        symbol_for (build_fold_addr_expr (object)) + offset.to_constant (), true
      };
    }
  if (!definition)
    return fail (cause::not_affine, nullptr);

  if (!known_evolution (value))
    {
      const unsigned version = SSA_NAME_VERSION (value);
      if (m_in_progress.size () > max_chain || m_failures_left < 0
          || !m_in_progress.insert (version).second)
        return fail (cause::exponential, definition);
      auto found = evolve_name (value);
      m_in_progress.erase (version);
      m_failures_left -= !found;
      if (!found)
        return std::nullopt;
      /* A huge coefficient may be one that has wrapped.  */
      for (const auto &[symbols, factor] : found->value.terms ())
        found->is_exact &= std::abs (factor) < max_exact_coefficient;
      if (!found->is_exact
          && TYPE_PRECISION (type) == TYPE_PRECISION (sizetype))
        found->value = found->value.modulo (TYPE_PRECISION (type));
      if (found->value.is_too_large ())
        return fail (cause::not_affine, definition);
      m_evolutions[version] = *found;
    }
  return seen_from (*known_evolution (value), loop_of (definition), at,
                    definition);
}

std::optional<evolution>
analysis::evolve_name (tree name)
{
  if (!is_defined_inside (name))
    return evolve_outside (name);

  gimple *stmt = SSA_NAME_DEF_STMT (name);
  loop_p loop = loop_of (stmt);
  if (depth (loop) > 0 && !model_of (loop).entry.domain)
    return fail (cause::not_affine, stmt);
  if (const auto toggled = evolve_toggled (name))
    return toggled;
  if (auto *phi = dyn_cast<gphi *> (stmt))
    {
      if (gimple_bb (phi) == loop->header)
        return evolve_counter (phi);
      if (edge only = way_round (gimple_bb (phi)))
        return evolve (PHI_ARG_DEF_FROM_EDGE (phi, only), loop);
      if (tree same = passed_on (phi))
        return evolve (same, loop);
      const auto buffer = evolve_alternating (phi);
      return buffer ? buffer : evolve_merge (phi);
    }
  /* The new code runs an `omp simd' loop on a single lane.  */
  if (is_simd_marker (stmt))
    return evolution{ gimple_call_internal_p (stmt, IFN_GOMP_SIMD_VF), true };
  auto *assignment = dyn_cast<gassign *> (stmt);
  if (!assignment)
    return fail (cause::data_dependent, stmt);
  if (gimple_assign_load_p (assignment))
    {
      if (const auto swapped = evolve_swapped_load (assignment))
        return swapped;
      const auto row = evolve_row_pointer (assignment);
      return row ? row : evolve_invariant (name);
    }

  if (auto size = evolve_swapped_size (assignment))
    return size;
  if (auto result = evolve_assignment (assignment))
    return result;
  const refusal first_failure = m_failure;
  if (auto result = evolve_invariant (name))
    return result;
  m_failure = first_failure;
  if (!m_failure.statement)
    m_failure.statement = stmt;
  return std::nullopt;
}

std::optional<evolution>
analysis::evolve_outside (tree name)
{
  auto *stmt = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (name));
  if (stmt && m_outside_depth < max_outside_depth && is_worth_following (stmt))
    {
      m_outside_depth++;
      auto result = evolve_assignment (stmt);
      m_outside_depth--;
      if (result && !result->value.is_too_large ()
          && result->value.terms ().size () <= 8)
        return result;
    }
  return evolve_invariant (name);
}

std::optional<evolution>
analysis::evolve_assignment (gassign *stmt)
{
  tree operand = gimple_assign_rhs1 (stmt);
  switch (gimple_assign_rhs_code (stmt))
    {
    case SSA_NAME:
    case INTEGER_CST:
    case PAREN_EXPR:
      return evolve (operand, loop_of (stmt));
    case ADDR_EXPR:
      if (const auto place = address_of (TREE_OPERAND (operand, 0), stmt))
        return evolution{ place->bytes, true };
      return std::nullopt;
    CASE_CONVERT:
      return evolve_conversion (stmt);
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
    case MULT_EXPR:
    case LSHIFT_EXPR:
    case NEGATE_EXPR:
    case BIT_NOT_EXPR:
      return evolve_arithmetic (stmt);
    case MIN_EXPR:
    case MAX_EXPR:
    case ABS_EXPR:
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case EXACT_DIV_EXPR:
    case FLOOR_DIV_EXPR:
    case FLOOR_MOD_EXPR:
    case RSHIFT_EXPR:
    case BIT_AND_EXPR:
      return evolve_piecewise (stmt);
    default:
      return fail (cause::not_affine, stmt);
    }
}

/* An operand of a sum or product.  GCC writes x - 1 as x + 4294967295.  */
std::optional<evolution>
analysis::evolve_addend (tree value, gimple *user)
{
  if (TREE_CODE (value) == INTEGER_CST && INTEGRAL_TYPE_P (TREE_TYPE (value))
      && is_countable (TREE_TYPE (value)))
    return evolution{ signed_value (value),
                      !TYPE_UNSIGNED (TREE_TYPE (value)) };
  return evolve (value, loop_of (user));
}

std::optional<evolution>
analysis::evolve_arithmetic (gassign *stmt)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  const auto left = evolve_addend (gimple_assign_rhs1 (stmt), stmt);
  if (!left)
    return std::nullopt;
  const bool cannot_wrap = left->is_exact && TYPE_OVERFLOW_UNDEFINED (type);
  if (code == NEGATE_EXPR)
    return evolution{ -left->value, cannot_wrap };
  if (code == BIT_NOT_EXPR)
    return evolution{ -left->value - 1, cannot_wrap };

  const auto right = evolve_addend (gimple_assign_rhs2 (stmt), stmt);
  if (!right)
    return std::nullopt;
  const bool is_exact = cannot_wrap && right->is_exact;
  if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR)
    return evolution{ left->value + right->value, is_exact };
  if (code == MULT_EXPR)
    return evolution{ left->value * right->value, is_exact };
  if (code == LSHIFT_EXPR)
    {
      const auto count = right->value.as_constant ();
      if (!count || *count < 0 || *count > 31)
        return fail (varies (right->value) ? cause::exponential
                                           : cause::not_affine,
                     stmt);
      return evolution{ left->value * (int64_t (1) << *count), false };
    }

  const polynomial difference = left->value - right->value;
  if (involves_row_table (difference)
      || difference.mentions ([this] (symbol_id id) {
           return (*this)[id].kind == symbol_kind::pointer;
         }))
    return fail (cause::not_affine, stmt);
  if (assume_same_lower_bounds (stmt, difference))
    return evolution{ 0, true };
  return evolution{ difference, is_exact && code == MINUS_EXPR };
}

std::optional<evolution>
analysis::evolve_conversion (gassign *stmt)
{
  tree operand = gimple_assign_rhs1 (stmt);
  tree from = TREE_TYPE (operand);
  tree to = TREE_TYPE (gimple_assign_lhs (stmt));
  if (POINTER_TYPE_P (from) != POINTER_TYPE_P (to))
    return fail (cause::not_affine, stmt);
  const auto before = evolve (operand, loop_of (stmt));
  if (!before)
    return std::nullopt;
  if (TYPE_PRECISION (to) <= TYPE_PRECISION (from))
    return evolution{ before->value,
                      before->is_exact && is_subrange (from, to) };

  /* Before the region, a new parameter is cheaper than an assumption.  */
  if (!before->is_exact && !contains (gimple_bb (stmt)))
    return fail (cause::not_affine, stmt);
  const auto value = exact (operand, stmt);
  if (!value)
    return std::nullopt;
  return evolution{ *value, is_subrange (from, to) };
}

/* Minima, maxima, and division by a constant.  */
std::optional<evolution>
analysis::evolve_piecewise (gassign *stmt)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree first = gimple_assign_rhs1 (stmt);
  tree second = code == ABS_EXPR ? first : gimple_assign_rhs2 (stmt);
  const auto left = evolve (first, loop_of (stmt));
  const auto right = left ? evolve (second, loop_of (stmt)) : std::nullopt;
  if (!right)
    return std::nullopt;

  const auto divisor = right->value.as_constant ();
  const bool has_divisor = right->is_exact && divisor.has_value ();
  if (has_divisor && (code == EXACT_DIV_EXPR || code == TRUNC_DIV_EXPR))
    if (const auto quotient = left->value.divided_by (*divisor))
      return exact (first, stmt) ? std::optional (evolution{ *quotient, true })
                                 : std::nullopt;

  /* What does not vary is better off as a parameter of its own.  */
  loop_p loop = innermost_loop (left->value);
  if (loop_p other = innermost_loop (right->value))
    if (!loop || depth (other) > depth (loop))
      loop = other;
  if (!loop)
    return fail (cause::not_affine, stmt);

  auto a = affine (left->value, depth (loop), stmt);
  auto b = a ? affine (right->value, depth (loop), stmt) : std::nullopt;
  if (!b)
    return std::nullopt;
  isl::pw_aff result;
  if (code == MIN_EXPR)
    result = isl_pw_aff_min (a->release (), b->release ());
  else if (code == MAX_EXPR)
    result = isl_pw_aff_max (a->release (), b->release ());
  else if (code == ABS_EXPR && TYPE_OVERFLOW_UNDEFINED (TREE_TYPE (first)))
    result = isl_pw_aff_max (a->release (), isl_pw_aff_neg (b->release ()));
  else if (has_divisor)
    result = by_constant (code, *a, *divisor);
  if (!result || isl_pw_aff_n_piece (result.get ()) > max_function_pieces)
    return fail (cause::not_affine, stmt);
  if (!exact (first, stmt) || !exact (second, stmt))
    return std::nullopt;
  return evolution{ piecewise_symbol (result, loop), true };
}

/* The points at which the block of PHI is entered by E, if no data decides
   that.  Outside the block's domain the set is arbitrary.  */
std::optional<isl::set>
analysis::entered_by (gphi *phi, edge e)
{
  basic_block bb = gimple_bb (phi);
  if (m_block_runs.count (bb->index))
    {
      if (runs (e).guard != runs (bb).guard)
        return fail (cause::data_dependent, phi);
      return runs (e).domain;
    }

  /* A choice within an exit test comes before its loop has a domain.  */
  basic_block above = get_immediate_dominator (CDI_DOMINATORS, bb);
  if (e->src != above && single_pred_p (e->src) && single_succ_p (e->src))
    e = single_pred_edge (e->src);
  auto *test = safe_dyn_cast<gcond *> (last_stmt (above));
  if (e->src != above || !test || above->loop_father != bb->loop_father)
    return fail (cause::not_affine, phi);
  auto taken = where (gimple_cond_code (test), gimple_cond_lhs (test),
                      gimple_cond_rhs (test), test);
  if (taken && e->flags & EDGE_FALSE_VALUE)
    return isl::set (isl_set_complement (taken->release ()));
  return taken;
}

/* A choice between affine values by affine conditions.  What the values have
   in common, such as a pointer or the size of an element, stays outside.  */
std::optional<evolution>
analysis::evolve_merge (gphi *phi)
{
  basic_block bb = gimple_bb (phi);
  loop_p loop = bb->loop_father;
  std::vector<std::pair<isl::set, polynomial>> choices;
  bool is_exact = true;
  for (edge e : bb->preds)
    {
      const auto points = entered_by (phi, e);
      const auto choice = points ? evolve (PHI_ARG_DEF_FROM_EDGE (phi, e), loop)
                                 : std::nullopt;
      if (!choice)
        return std::nullopt;
      choices.emplace_back (*points, choice->value);
      is_exact &= choice->is_exact;
    }

  polynomial shared;
  for (const auto &term : choices[0].second.terms ())
    if (std::all_of (choices.begin (), choices.end (), [&] (const auto &each) {
          return each.second.coefficient (term.first) == term.second;
        }))
      shared += polynomial (term.first, term.second);
  int64_t unit = 0;
  for (const auto &[points, value] : choices)
    unit = gcd (unit, (value - shared).content ());
  if (unit == 0)
    return evolution{ shared, is_exact };

  isl::pw_aff result;
  for (const auto &[points, value] : choices)
    {
      auto piece
          = affine (*(value - shared).divided_by (unit), depth (loop), phi);
      if (!piece)
        return std::nullopt;
      isl_pw_aff *part
          = isl_pw_aff_intersect_domain (piece->release (), points.copy ());
      result = result ? isl_pw_aff_union_add (result.release (), part) : part;
    }
  if (isl_pw_aff_n_piece (result.get ()) > max_function_pieces)
    return fail (cause::not_affine, phi);
  return evolution{ shared + piecewise_symbol (result, loop) * unit, is_exact };
}

/* VALUE where USER runs, assuming if need be that it has not wrapped.  */
std::optional<polynomial>
analysis::exact (tree value, gimple *user)
{
  const auto found = evolve (value, loop_of (user));
  if (!found)
    return std::nullopt;
  if (!found->is_exact && !POINTER_TYPE_P (TREE_TYPE (value))
      && !assume_fits (found->value, TREE_TYPE (value),
                       domain_of (gimple_bb (user)), user))
    return std::nullopt;
  return found->value;
}

} // namespace peepx::loops::modelling
