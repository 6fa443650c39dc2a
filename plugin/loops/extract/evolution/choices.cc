#include "loops/extract/evolution/choices.h"

namespace peepx::loops::modelling
{

namespace
{

/* A ring of fewer cells is a parity or a colour, which has no inside.  */
constexpr int least_period = 8;

/* The terms that all VALUES have.  */
polynomial
shared_terms (const std::vector<std::pair<isl::set, polynomial>> &values)
{
  polynomial result;
  for (const auto &term : values[0].second.terms ())
    if (std::all_of (values.begin (), values.end (), [&] (const auto &each) {
          return each.second.coefficient (term.first) == term.second;
        }))
      result += polynomial (term.first, term.second);
  return result;
}

/* The points of DOMAIN when the parameters of DIVISOR are large, and all others
   are 1.  */
isl::set
for_large_period (const isl::set &domain, const isl::pw_aff &dividend,
                  const isl::pw_aff &divisor)
{
  isl::set result = isl_set_align_params (
      isl_set_align_params (domain.copy (),
                            isl_pw_aff_get_space (dividend.get ())),
      isl_pw_aff_get_space (divisor.get ()));
  for (int p = 0; p < isl_set_dim (result.get (), isl_dim_param); p++)
    {
      const isl::id name = isl_set_get_dim_id (result.get (), isl_dim_param, p);
      const bool is_period
          = isl_pw_aff_involves_param_id (divisor.get (), name.get ())
            == isl_bool_true;
      const isl::set narrowed = isl_set_fix_si (result.copy (), isl_dim_param,
                                                p, is_period ? 1000 : 1);
      /* A size of 1 may leave no iterations, as in 1 <= i < n - 1.  */
      result = isl::is_empty (narrowed) ? isl::set (
                   isl_set_fix_si (result.release (), isl_dim_param, p, 8))
                                        : narrowed;
    }
  return result;
}

} // namespace

/* Rids the sets of OPTIONS of what only says that BB runs, so that a test of y
   does not seem to depend on x.  They then cover all points, once each.  */
void
choice_analysis::make_total (std::vector<option> &options, basic_block bb) const
{
  if (!m_domains.has_reached (bb))
    return;
  const isl::set &domain = m_domains.runs (bb).domain;
  isl::set rest = isl_set_universe (isl_set_get_space (domain.get ()));
  for (auto &[points, value] : options)
    {
      points = &points == &options.back ().first
                   ? rest.copy ()
                   : isl_set_coalesce (isl_set_intersect (
                       isl_set_gist (points.release (), domain.copy ()),
                       rest.copy ()));
      rest = isl_set_coalesce (
          isl_set_subtract (rest.release (), points.copy ()));
    }
}

/* What the OPTIONS of a PHI in LOOP are multiples of, once SHARED has been
   taken away.  It keeps the -n of `y > 0 ? at - n : at' a step to another row.
   The n of `x > 0 ? at - 1 : at + n - 1' is none, as `at' tells: it moves by
   less with x.  */
polynomial
choice_analysis::common_unit (const std::vector<option> &options,
                              const polynomial &shared, loop_p loop) const
{
  auto is_tested = [&] (const option &each) {
    return isl_set_involves_dims (each.first.get (), isl_dim_set,
                                  m_graph.depth (loop) - 1, 1)
           != isl_bool_false;
  };
  while (m_graph.depth (loop) > 0
         && std::none_of (options.begin (), options.end (), is_tested))
    loop = loop_outer (loop);

  std::vector<polynomial> parts;
  int64_t factor = 0;
  for (const auto &[points, value] : options)
    factor = gcd (factor, parts.emplace_back (value - shared).content ());
  if (m_graph.depth (loop) > 0)
    {
      const symbol_id tested = m_domains.model_of (loop).iterator;
      const polynomial step = shared.with (tested, 1) - shared.with (tested, 0);
      parts.push_back (step == 0 ? 1 : step);
    }

  std::optional<monomial> common;
  for (const polynomial &part : parts)
    for (const auto &[symbols, unused] : part.terms ())
      {
        const monomial before = common.value_or (symbols);
        std::set_intersection (before.begin (), before.end (), symbols.begin (),
                               symbols.end (),
                               std::back_inserter (common.emplace ()));
      }
  const polynomial sizes (common.value_or (monomial ()), 1);
  const bool are_sizes = !sizes.mentions ([this] (symbol_id id) {
    return m_symbols[id].kind != symbol_kind::parameter;
  });
  return (are_sizes ? sizes : 1) * factor;
}

/* What the values have in common, such as a pointer or the size of an element,
   stays outside the piecewise symbol.  */
std::optional<evolution>
choice_analysis::evolve_merge (gphi *phi)
{
  basic_block bb = gimple_bb (phi);
  loop_p loop = bb->loop_father;
  if (m_domains.is_complete && m_graph.depth (loop) > 0
      && m_domains.is_chosen_by_data (bb))
    return evolve_selection (phi);
  std::vector<option> options;
  bool is_exact = true;
  for (edge e : bb->preds)
    {
      const auto points = m_conditions.entered_by (phi, e);
      const auto value
          = points ? m_evolver.evolve (PHI_ARG_DEF_FROM_EDGE (phi, e), loop)
                   : std::nullopt;
      if (!value)
        return std::nullopt;
      options.emplace_back (*points, value->value);
      is_exact &= value->is_exact;
    }
  make_total (options, bb);
  const polynomial shared = shared_terms (options);
  const polynomial unit = common_unit (options, shared, loop);
  if (unit == 0)
    return evolution{ shared, is_exact };

  isl::pw_aff result;
  for (const auto &[points, value] : options)
    {
      const auto multiple = (value - shared).divided_by_term (unit);
      auto piece = multiple
                       ? m_symbols.affine (*multiple, m_graph.depth (loop), phi)
                       : refuse (cause::not_affine, phi);
      if (!piece)
        return std::nullopt;
      isl_pw_aff *part
          = isl_pw_aff_intersect_domain (piece->release (), points.copy ());
      result = result ? isl_pw_aff_union_add (result.release (), part) : part;
    }
  if (isl_pw_aff_n_piece (result.get ()) > max_function_pieces)
    return refuse (cause::not_affine, phi);
  return evolution{ shared + m_symbols.piecewise_symbol (result, loop) * unit,
                    is_exact };
}

/* PHI, which branches on data decide: its first argument, and for each other
   edge a choice times the difference.  */
std::optional<evolution>
choice_analysis::evolve_selection (gphi *phi)
{
  basic_block bb = gimple_bb (phi);
  std::optional<evolution> first, result;
  for (edge e : bb->preds)
    {
      const auto value
          = m_evolver.evolve (PHI_ARG_DEF_FROM_EDGE (phi, e), bb->loop_father);
      if (!value)
        return refuse (cause::data_dependent, phi);
      if (!first)
        {
          first = result = value;
          continue;
        }
      if (m_choices.count (e) == 0)
        {
          symbol fresh;
          fresh.kind = symbol_kind::choice;
          fresh.loop = bb->loop_father;
          fresh.taken = e;
          m_choices[e] = m_symbols.add_symbol (std::move (fresh));
        }
      result->value
          += polynomial::of (m_choices[e]) * (value->value - first->value);
      result->is_exact &= value->is_exact;
    }
  return result;
}

/* A flag that does not vary is better off as a parameter of its own.  */
std::optional<evolution>
choice_analysis::evolve_flag (gassign *stmt)
{
  loop_p loop = m_graph.loop_of (stmt);
  const auto points = m_conditions.where_set (gimple_assign_lhs (stmt), stmt);
  if (!points)
    return std::nullopt;
  if (isl_set_involves_dims (points->get (), isl_dim_set, 0,
                             m_graph.depth (loop))
      != isl_bool_true)
    return refuse (cause::not_affine, stmt);
  return evolution{ m_symbols.piecewise_symbol (
                        isl_set_indicator_function (points->copy ()), loop),
                    true };
}

/* The laps that the dividend makes are found for one large period.  A flat
   counter that is split by % makes none there, as its bound is then small.  */
std::optional<isl::pw_aff>
choice_analysis::wrapped_round (gassign *stmt, const isl::pw_aff &dividend,
                                const isl::pw_aff &divisor)
{
  const isl::set domain = m_domains.domain_of (gimple_bb (stmt));
  tree period = gimple_assign_rhs2 (stmt);
  if (!domain
      || (TREE_CODE (period) == INTEGER_CST
          && wi::to_widest (period) < least_period))
    return std::nullopt;
  const isl::set sample = for_large_period (domain, dividend, divisor);
  isl::set covered = isl_set_empty (isl_set_get_space (domain.get ()));
  isl::pw_aff result;
  bool wraps = false;
  /* C's remainder of a negative number is negative.  */
  for (int lap = gimple_assign_rhs_code (stmt) == FLOOR_MOD_EXPR ? -1 : 0;
       lap <= 2; lap++)
    {
      const isl::pw_aff rest = isl_pw_aff_sub (
          dividend.copy (),
          isl_pw_aff_scale_val (divisor.copy (),
                                isl_val_int_from_si (m_symbols.ctx (), lap)));
      const isl::set points = isl_set_intersect (
          isl_pw_aff_nonneg_set (rest.copy ()),
          isl_pw_aff_lt_set (rest.copy (), divisor.copy ()));
      if (isl::is_empty (isl_set_intersect (points.copy (), sample.copy ())))
        continue;
      wraps |= lap != 0;
      covered = isl_set_union (covered.release (), points.copy ());
      isl_pw_aff *part
          = isl_pw_aff_intersect_domain (rest.copy (), points.copy ());
      result = result ? isl_pw_aff_union_add (result.release (), part) : part;
    }
  if (!wraps || !isl::is_subset (sample, covered))
    return std::nullopt;
  m_assumptions.exclude (isl_set_subtract (domain.copy (), covered.copy ()));
  return result;
}

} // namespace peepx::loops::modelling
