/* The order of the tests, and those on wrap-around.  */

#include "loops/check/check-builder.h"
#include "loops/schedule/ast/symbols.h"
#include "support/options.h"

namespace peepx::loops::modelling
{

namespace
{

const tuning max_operations{
  "loops-max-check-operations", 400000, 1, 1000000000,
  "isl operations allowed for the run-time check of a region"
};
const tuning max_overlap_tests{
  "loops-max-overlap-tests", 64, 0, 10000,
  "most pairs of arrays that one check compares"
};

} // namespace

/* A builder of expressions in the parameters of SPACE, which it takes over.  */
isl::ast_build
check_builder::builder_for (isl_space *space) const
{
  return isl_ast_build_from_context (
      isl_set_universe (isl_space_params (space)));
}

/* Whether the parameters lie in SET.  Parts of it beyond the range of a
   parameter, which is tested first, may have constants too large to write.  */
tree
check_builder::is_in (const isl::set &set)
{
  isl::set plain = set;
  if (TYPE_PRECISION (test_sequence::integer_type ()) < 64)
    {
      const isl::set used = isl_set_drop_unused_params (set.copy ());
      for (int i = 0; i < isl_set_dim (used.get (), isl_dim_param); i++)
        m_lookup (isl_set_get_dim_id (used.get (), isl_dim_param, i));
      plain = isl_set_gist (set.copy (), m_facts.ranges.copy ());
    }
  const isl::ast_build build = builder_for (isl_set_get_space (plain.get ()));
  return m_tests.holds (
      isl_ast_build_expr_from_set (build.get (), plain.release ()), m_lookup);
}

/* Requires the parameters to lie in ALLOWED.  */
void
check_builder::require (const isl::set &allowed, const requirement &why)
{
  if (isl_set_plain_is_universe (allowed.get ()) == isl_bool_true)
    return;
  m_tests.require (is_in (allowed), why);
}

/* SET, less the parameters that have been turned away.  */
isl::set
check_builder::where_known (const isl::set &set) const
{
  return m_known ? isl::set (
             isl_set_intersect_params (set.copy (), m_known.copy ()))
                 : set;
}

/* The ends of VALUES.  They are arbitrary where it is empty.  */
interval
check_builder::exact_bounds (const isl::set &values)
{
  auto end = [&] (isl_pw_aff *extreme) {
    if (m_known)
      extreme = isl_pw_aff_gist_params (extreme, m_known.copy ());
    const isl::pw_aff function = isl_pw_aff_coalesce (extreme);
    if (isl_pw_aff_is_empty (function.get ()) == isl_bool_true)
      return m_tests.constant (0);
    const isl::ast_build build
        = builder_for (isl_pw_aff_get_domain_space (function.get ()));
    return m_tests.evaluate (
        isl_ast_build_expr_from_pw_aff (build.get (), function.copy ()),
        m_lookup);
  };
  const isl::set possible = where_known (values);
  return { end (isl_set_dim_min (possible.copy (), 0)),
           end (isl_set_dim_max (possible.copy (), 0)) };
}

/* The rows that a padded window reaches have several limits on each side.  To
   find which one counts for which sizes takes isl far longer than it takes the
   check to compare them all.  Nothing if VALUES has only one a side.  */
std::optional<interval>
check_builder::bounds_by_limits (const isl::set &values)
{
  const std::vector<isl::basic_set> pieces
      = pieces_of (isl_set_remove_divs (values.copy ()));
  std::vector<isl::aff> lower, upper;
  if (pieces.size () == 1)
    for (const auto &[function, is_equality] : constraints_of (pieces.front ()))
      {
        const isl::val factor
            = isl_aff_get_coefficient_val (function.get (), isl_dim_in, 0);
        const isl::aff rest = isl_aff_project_domain_on_params (
            isl_aff_set_coefficient_si (function.copy (), isl_dim_in, 0, 0));
        if (is_equality)
          return std::nullopt;
        if (isl_val_is_one (factor.get ()) == isl_bool_true)
          lower.emplace_back (isl_aff_neg (rest.copy ()));
        else if (isl_val_is_negone (factor.get ()) == isl_bool_true)
          upper.push_back (rest);
      }
  if (lower.size () < 2 || upper.size () < 2)
    return std::nullopt;
  auto tightest = [&] (tree_code code, const std::vector<isl::aff> &limits) {
    std::optional<integer> all;
    for (const isl::aff &limit : limits)
      {
        const integer one = m_tests.evaluate (
            isl_ast_build_expr_from_pw_aff (
                builder_for (isl_aff_get_domain_space (limit.get ())).get (),
                isl_pw_aff_from_aff (limit.copy ())),
            m_lookup);
        all = all ? m_tests.bounded (code, *all, one) : one;
      }
    return *all;
  };
  return interval{ tightest (MAX_EXPR, lower), tightest (MIN_EXPR, upper) };
}

/* The same as exact_bounds, or a little wider, and computed only once.  */
interval
check_builder::bounds (const isl::set &values)
{
  for (const auto &[known, ends] : m_bounds)
    if (isl_set_plain_is_equal (known.get (), values.get ()) == isl_bool_true)
      return ends;
  const std::optional<interval> wider = bounds_by_limits (values);
  return m_bounds.emplace_back (values, wider ? *wider : exact_bounds (values))
      .second;
}

/* A product is bounded term by term.  Its factor may be negative, so either end
   of a term's values may give the least.  */
void
check_builder::require (const assumption &assumed)
{
  if (assumed.excluded)
    {
      const requirement why{ requirement::kind::assumption, assumed.excluded };
      if (m_worthwhile && isl::is_subset (m_worthwhile, assumed.excluded))
        m_tests.require (boolean_false_node, why);
      else if (!isl::is_empty (where_known (assumed.excluded)))
        m_tests.require (m_tests.compare (EQ_EXPR, is_in (assumed.excluded),
                                          boolean_false_node),
                         why);
      return;
    }
  if (assumed.not_null)
    {
      m_tests.require (m_tests.compare (NE_EXPR, wrapped (*assumed.not_null),
                                        size_zero_node),
                       { requirement::kind::allocated });
      return;
    }

  interval total{ m_tests.constant (0), m_tests.constant (0) };
  for (const scaled_range &term : assumed.terms)
    {
      const integer factor = evaluate (term.factor);
      const interval ends = bounds (term.values);
      const integer a = m_tests.product (factor, ends.least);
      const integer b = m_tests.product (factor, ends.greatest);
      total
          = { m_tests.sum (total.least, m_tests.bounded (MIN_EXPR, a, b)),
              m_tests.sum (total.greatest, m_tests.bounded (MAX_EXPR, a, b)) };
    }
  m_tests.within (total.least.value, assumed.least, INT64_MAX);
  m_tests.within (total.greatest.value, INT64_MIN, assumed.greatest);
}

/* Requires the first COUNT assumptions.  One may need a hoisted value, but
   that needs only earlier ones.  */
void
check_builder::require_assumptions (size_t count)
{
  while (m_assumptions_required < count)
    require (m_facts.assumptions[m_assumptions_required++]);
}

/* Computes the base and the strides by which the new code reaches TOUCHED.  */
void
check_builder::describe (const footprint &touched, array_trees &result)
{
  result.base = as_pointer (touched.base);
  if (touched.alignment > 1)
    m_tests.quotient (m_tests.convert (ssizetype, result.base),
                      touched.alignment);
  for (unsigned d = 0; d < result.strides.size (); d++)
    result.strides[d]
        = wrapped (touched.dimensions[d].factor * touched.element_size);
}

/* The cheapest and likeliest failure comes first, and overlap, which needs
   everything else, comes last.  */
void
check_builder::run (const isl::set &worthwhile)
{
  scop_trees &trees = m_region.trees;
  require_sizes (worthwhile);
  require_assumptions (m_facts.assumptions.size ());
  /* Their ranges have settled assumptions and emptied domains.  */
  for (const symbol_id id : m_facts.affine_parameters)
    parameter (id);
  for (const symbol_id id : m_region.parameters)
    trees.parameters.push_back (
        m_tests.convert (ssizetype, parameter (id).value));

  for (unsigned i = 0; i < m_facts.footprints.size (); i++)
    if (const footprint &each = m_facts.footprints[i];
        each.needs_distinct_cells && !each.dimensions.empty ())
      {
        require_distinct_cells (i);
        range_of (i);
      }
  for (const auto &[a, b] : m_facts.disjoint)
    require_disjoint (a, b);
  for (const footprint &each : m_facts.footprints)
    if (each.array)
      describe (each, trees.arrays[*each.array]);
}

std::optional<refusal>
build_check (modelled_region &region, const isl::set &worthwhile,
             test_sequence &tests)
{
  if (long (region.facts.disjoint.size ()) > max_overlap_tests.get ())
    return over_budget (cause::too_many_arrays, max_overlap_tests);
  const isl::context &isl = *region.model.isl;
  isl.set_budget (max_operations.get ());
  check_builder (region, tests).run (worthwhile);
  if (isl.failed ())
    return over_budget (cause::too_many_operations, max_operations);
  if (tests.needs_library ())
    return refusal{ cause::no_multiplier };
  if (tests.cannot_pass ())
    return refusal{ cause::never_valid };
  return std::nullopt;
}

void
dump_preconditions (FILE *file, const modelled_region &region)
{
  const preconditions &facts = region.facts;
  auto name = [&] (unsigned index) {
    const auto array = facts.footprints[index].array;
    return array ? region.model.arrays[*array].id.str () : "a hoisted load";
  };
  for (const auto &[version, plan] : facts.hoists)
    {
      fputs ("hoisted: ", file);
      print_gimple_stmt (file, plan.statement, 0, TDF_SLIM);
    }
  for (const row_table &each : facts.row_tables)
    fprintf (file, "assumed: rows %s of a table are evenly spaced\n",
             each.rows.str ().c_str ());
  for (const assumption &each : facts.assumptions)
    if (each.excluded)
      fprintf (file, "assumed: not %s\n", each.excluded.str ().c_str ());
    else if (each.not_null)
      fputs ("assumed: an array is allocated\n", file);
    else
      fputs ("assumed: a product does not wrap\n", file);
  for (const auto &[a, b] : facts.disjoint)
    if (!facts.footprints[a].array || !facts.footprints[b].array)
      fprintf (file, "assumed: %s and %s do not overlap\n", name (a).c_str (),
               name (b).c_str ());
}

} // namespace peepx::loops::modelling
