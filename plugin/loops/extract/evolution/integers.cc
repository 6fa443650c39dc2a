/* Sums and products are right modulo the size of their type, which is all that
   an address needs.  Widening, comparing and dividing need the very value.
   That is known where overflow is undefined, and is otherwise assumed: see
   `exact'.  */

#include "loops/extract/evolution/integers.h"

#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

/* How far to follow definitions that lie before the region.  */
constexpr unsigned max_outside_depth = 12;
constexpr int64_t max_exact_coefficient = int64_t (1) << 32;
/* The longest chain of definitions, which bounds the depth of recursion.  */
constexpr unsigned max_chain = 200;

/* Whether a polynomial's coefficients can hold the values of TYPE.  */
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
   together without making two parameters out of one.  It pays to know that m is
   n - 1, but not that it is a + b.  */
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
  /* x >> 2 and x & 3 round down, even for a negative x.  */
  if (code == RSHIFT_EXPR && divisor >= 0 && divisor < 31)
    code = FLOOR_DIV_EXPR, divisor = int64_t (1) << divisor;
  else if (code == BIT_AND_EXPR && divisor > 0 && pow2p_hwi (divisor + 1))
    code = FLOOR_MOD_EXPR, divisor++;
  /* isl slows down badly on large divisors.  */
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

const evolution *
integer_analysis::known_evolution (tree name) const
{
  const auto known = m_evolutions.find (SSA_NAME_VERSION (name));
  return known == m_evolutions.end () ? nullptr : &known->second;
}

/* Answers for constants and addresses itself, and remembers the answers for
   names.  */
std::optional<evolution>
integer_analysis::evolve (tree value, loop_p at)
{
  tree type = TREE_TYPE (value);
  gimple *definition
      = TREE_CODE (value) == SSA_NAME ? SSA_NAME_DEF_STMT (value) : nullptr;
  if (!is_countable (type))
    return refuse (cause::data_dependent, nullptr);
  if (TREE_CODE (value) == INTEGER_CST && !POINTER_TYPE_P (type))
    {
      const bool fits = tree_fits_shwi_p (value);
      const polynomial constant
          = fits ? tree_to_shwi (value) : signed_value (value);
      if (constant.is_too_large ())
        return refuse (cause::not_affine, nullptr);
      return evolution{ constant, fits };
    }
  /* &a[3] is the symbol for &a, plus a constant.  */
  if (TREE_CODE (value) == ADDR_EXPR)
    {
      poly_int64 offset;
      tree object
          = get_addr_base_and_unit_offset (TREE_OPERAND (value, 0), &offset);
      if (!object || !offset.is_constant () || TREE_CODE (object) == MEM_REF)
        return refuse (cause::unsupported_access, nullptr);
      return evolution{ m_symbols.symbol_for (build_fold_addr_expr (object))
                            + offset.to_constant (),
                        true };
    }
  if (!definition)
    return refuse (cause::not_affine, nullptr);

  if (!known_evolution (value))
    {
      const unsigned version = SSA_NAME_VERSION (value);
      if (m_in_progress.size () > max_chain || m_failures_left < 0
          || !m_in_progress.insert (version).second)
        return refuse (cause::exponential, definition);
      auto found = evolve_name (value);
      m_in_progress.erase (version);
      m_failures_left -= !found;
      if (!found)
        return std::nullopt;
      /* A huge coefficient may be one that has wrapped.  */
      for (const auto &[symbols, factor] : found->value.terms ())
        found->is_exact &= std::abs (factor) < max_exact_coefficient;
      /* A value as wide as an address can shed multiples of 2^64 or 2^32.  */
      if (!found->is_exact
          && TYPE_PRECISION (type) == TYPE_PRECISION (sizetype))
        found->value = found->value.modulo (TYPE_PRECISION (type));
      if (found->value.is_too_large ())
        return refuse (cause::not_affine, definition);
      m_evolutions[version] = *found;
    }
  return m_counters.seen_from (*known_evolution (value),
                               m_graph.loop_of (definition), at, definition);
}

/* NAME in the loop that defines it.  */
std::optional<evolution>
integer_analysis::evolve_name (tree name)
{
  if (!m_graph.is_defined_inside (name))
    return evolve_outside (name);

  gimple *stmt = SSA_NAME_DEF_STMT (name);
  loop_p loop = m_graph.loop_of (stmt);
  /* A loop that the walk through the region has yet to reach has no
     iterator.  */
  if (m_graph.depth (loop) > 0 && !m_domains.model_of (loop).entry.domain)
    return refuse (cause::not_affine, stmt);
  for (const auto &each : m_idioms)
    if (auto value = each->value_of (name))
      return value;

  if (auto *phi = dyn_cast<gphi *> (stmt))
    {
      if (gimple_bb (phi) == loop->header)
        return m_counters.evolve_counter (phi);
      if (edge only = m_graph.only_live_edge (gimple_bb (phi)))
        return evolve (PHI_ARG_DEF_FROM_EDGE (phi, only), loop);
      if (tree same = degenerate_phi_value (phi))
        return evolve (same, loop);
      return m_choices.evolve_merge (phi);
    }
  auto *assignment = dyn_cast<gassign *> (stmt);
  if (!assignment)
    return refuse (cause::data_dependent, stmt);
  if (gimple_assign_load_p (assignment))
    return evolve_invariant (name);

  if (auto result = evolve_assignment (assignment))
    return result;
  /* n / m is no polynomial, but will do as a parameter.  If it varies too, the
     first reason is the one that tells the author more.  */
  const refusal first_reason = m_refusals.latest;
  if (auto result = evolve_invariant (name))
    return result;
  m_refusals.latest = first_reason;
  m_refusals.blame (stmt);
  return std::nullopt;
}

/* NAME, which is defined before the region.  It can always be a parameter.  */
std::optional<evolution>
integer_analysis::evolve_outside (tree name)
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
integer_analysis::evolve_invariant (tree name)
{
  tree same = m_invariants.representative (name);
  if (!same)
    return std::nullopt;
  const size_t symbols_before = m_symbols.size ();
  const polynomial value = m_symbols.symbol_for (same);
  const bool is_new = m_symbols.size () > symbols_before;
  for (const auto &each : m_idioms)
    if (const auto usual = each->usual_value (same, value, is_new))
      return evolution{ *usual, true };
  return evolution{ value, true };
}

/* The result of STMT, which is not a load, from the values of its operands.  */
std::optional<evolution>
integer_analysis::evolve_assignment (gassign *stmt)
{
  tree operand = gimple_assign_rhs1 (stmt);
  const tree_code code = gimple_assign_rhs_code (stmt);
  if (TREE_CODE (TREE_TYPE (gimple_assign_lhs (stmt))) == BOOLEAN_TYPE
      && (TREE_CODE_CLASS (code) == tcc_comparison || code == BIT_AND_EXPR
          || code == BIT_IOR_EXPR))
    return m_choices.evolve_flag (stmt);
  switch (code)
    {
    case SSA_NAME:
    case INTEGER_CST:
    case PAREN_EXPR:
      return evolve (operand, m_graph.loop_of (stmt));
    case ADDR_EXPR:
      if (const auto place
          = m_addresses.address_of (TREE_OPERAND (operand, 0), stmt))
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
      return refuse (cause::not_affine, stmt);
    }
}

/* An unsigned constant is then right only modulo its type.  */
std::optional<evolution>
integer_analysis::evolve_addend (tree value, gimple *user)
{
  if (TREE_CODE (value) == INTEGER_CST && INTEGRAL_TYPE_P (TREE_TYPE (value))
      && is_countable (TREE_TYPE (value)))
    return evolution{ signed_value (value),
                      !TYPE_UNSIGNED (TREE_TYPE (value)) };
  return evolve (value, m_graph.loop_of (user));
}

/* Sums, differences and products.  The result is exact if the operands are and
   overflow is undefined.  The difference of two unrelated pointers is refused
   here, and so becomes a parameter.  */
std::optional<evolution>
integer_analysis::evolve_arithmetic (gassign *stmt)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  const auto left = evolve_addend (gimple_assign_rhs1 (stmt), stmt);
  if (!left)
    return std::nullopt;
  const bool cannot_wrap = left->is_exact && TYPE_OVERFLOW_UNDEFINED (type);
  if (code == NEGATE_EXPR)
    return evolution{ -left->value, cannot_wrap };
  /* GCC writes n - 1 - i as n + ~i.  */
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
        return refuse (m_symbols.varies (right->value) ? cause::exponential
                                                       : cause::not_affine,
                       stmt);
      return evolution{ left->value * (int64_t (1) << *count), false };
    }

  const polynomial difference = left->value - right->value;
  if (m_symbols.involves_row_table (difference)
      || difference.mentions (
          [this] (symbol_id id) { return m_symbols.is_pointer (id); }))
    return refuse (cause::not_affine, stmt);
  for (const auto &each : m_idioms)
    if (const auto usual = each->usual_difference (stmt, difference))
      return evolution{ *usual, true };
  return evolution{ difference, is_exact && code == MINUS_EXPR };
}

/* Narrowing keeps a congruence.  Widening does not: (long) (i + k) is i + k
   only if the narrow sum has not wrapped.  */
std::optional<evolution>
integer_analysis::evolve_conversion (gassign *stmt)
{
  tree operand = gimple_assign_rhs1 (stmt);
  tree from = TREE_TYPE (operand);
  tree to = TREE_TYPE (gimple_assign_lhs (stmt));
  if (POINTER_TYPE_P (from) != POINTER_TYPE_P (to))
    return refuse (cause::not_affine, stmt);
  const auto before = evolve (operand, m_graph.loop_of (stmt));
  if (!before)
    return std::nullopt;
  if (TYPE_PRECISION (to) <= TYPE_PRECISION (from))
    return evolution{ before->value,
                      before->is_exact && is_subrange (from, to) };

  /* Before the region, a new parameter is cheaper than an assumption.  */
  if (!before->is_exact && !m_graph.contains (gimple_bb (stmt)))
    return refuse (cause::not_affine, stmt);
  const auto value = exact (operand, stmt);
  if (!value)
    return std::nullopt;
  return evolution{ *value, is_subrange (from, to) };
}

/* Minima, maxima, and division by a constant.  */
std::optional<evolution>
integer_analysis::evolve_piecewise (gassign *stmt)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree first = gimple_assign_rhs1 (stmt);
  tree second = code == ABS_EXPR ? first : gimple_assign_rhs2 (stmt);
  const auto left = evolve (first, m_graph.loop_of (stmt));
  const auto right
      = left ? evolve (second, m_graph.loop_of (stmt)) : std::nullopt;
  if (!right)
    return std::nullopt;

  /* (4 * i + 8) / 4 is still a polynomial.  */
  const auto divisor = right->value.as_constant ();
  const bool has_divisor = right->is_exact && divisor.has_value ();
  if (has_divisor && (code == EXACT_DIV_EXPR || code == TRUNC_DIV_EXPR))
    if (const auto quotient = left->value.divided_by (*divisor))
      return exact (first, stmt) ? std::optional (evolution{ *quotient, true })
                                 : std::nullopt;

  /* What does not vary is better off as a parameter of its own.  */
  loop_p loop = m_symbols.innermost_loop (left->value);
  if (loop_p other = m_symbols.innermost_loop (right->value))
    if (!loop || m_graph.depth (other) > m_graph.depth (loop))
      loop = other;
  if (!loop)
    return refuse (cause::not_affine, stmt);

  /* A remainder is compared with the domain of its own statement.  */
  const bool is_remainder = code == TRUNC_MOD_EXPR || code == FLOOR_MOD_EXPR;
  if (is_remainder)
    loop = m_graph.loop_of (stmt);
  auto a = m_symbols.affine (left->value, m_graph.depth (loop), stmt);
  auto b = a ? m_symbols.affine (right->value, m_graph.depth (loop), stmt)
             : std::nullopt;
  if (!b)
    return std::nullopt;
  isl::pw_aff result;
  if (code == MIN_EXPR)
    result = isl_pw_aff_min (a->release (), b->release ());
  else if (code == MAX_EXPR)
    result = isl_pw_aff_max (a->release (), b->release ());
  else if (code == ABS_EXPR && TYPE_OVERFLOW_UNDEFINED (TREE_TYPE (first)))
    result = isl_pw_aff_max (a->release (), isl_pw_aff_neg (b->release ()));
  else if (const auto laps = is_remainder && !m_symbols.varies (right->value)
                                 ? m_choices.wrapped_round (stmt, *a, *b)
                                 : std::nullopt)
    result = *laps;
  else if (has_divisor)
    result = by_constant (code, *a, *divisor);
  if (!result || isl_pw_aff_n_piece (result.get ()) > max_function_pieces)
    return refuse (cause::not_affine, stmt);
  /* Assumptions are made only now that the function is sure to be used.  */
  if (!exact (first, stmt) || !exact (second, stmt))
    return std::nullopt;
  return evolution{ m_symbols.piecewise_symbol (result, loop), true };
}

/* Pointers need no assumption: no object wraps round the address space.  */
std::optional<polynomial>
integer_analysis::exact (tree value, gimple *user)
{
  const auto found = evolve (value, m_graph.loop_of (user));
  if (!found)
    return std::nullopt;
  if (!found->is_exact && !POINTER_TYPE_P (TREE_TYPE (value))
      && !m_assumptions.assume_fits (found->value, TREE_TYPE (value),
                                     m_domains.domain_of (gimple_bb (user)),
                                     user))
    return std::nullopt;
  return found->value;
}

} // namespace peepx::loops::modelling
