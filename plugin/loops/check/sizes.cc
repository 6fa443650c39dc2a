/* The tests on sizes, which come first.  A small call does so little that the
   check must not cost it more than a comparison, so the exact test has a rough
   one before it:

     worthwhile                          the rough test
     m >= 8 and n >= 24                  n >= 24
     m >= 40 and n >= 4                  m + n >= 32
       or m >= 16 and n >= 16  */

#include "loops/check/check-builder.h"

namespace peepx::loops::modelling
{
namespace
{

/* FORM, which has no constant term, is at least LEAST.  */
struct lower_bound
{
  isl::aff form;
  int64_t least;

  int64_t coefficient (int parameter) const
  {
    const isl::val factor
        = isl_aff_get_coefficient_val (form.get (), isl_dim_param, parameter);
    return isl_val_get_num_si (factor.get ());
  }

  /* The size below which the bound fails if all the sizes are alike.  */
  double reach () const
  {
    int64_t total = 0;
    for (int p = 0; p < isl_aff_dim (form.get (), isl_dim_param); p++)
      total += coefficient (p);
    return double (least) / double (std::max<int64_t> (total, 1));
  }
};

/* The bound that FORM has on SET, if it turns away sizes of 0 and is small
   enough to be written on any machine.  */
std::optional<lower_bound>
bound_on (const isl::set &set, const isl::aff &form)
{
  const isl::val least = isl_set_min_val (set.get (), form.get ());
  if (isl_val_is_int (least.get ()) != isl_bool_true
      || isl_val_cmp_si (least.get (), 0) <= 0
      || isl_val_cmp_si (least.get (), INT32_MAX) > 0)
    return std::nullopt;
  return lower_bound{ form, isl_val_get_num_si (least.get ()) };
}

/* Of the sides of HULL, which holds WORTHWHILE, and of their sum: the bound
   that turns away the most.  */
std::optional<lower_bound>
best_bound (const isl::set &worthwhile, const isl::basic_set &hull)
{
  std::vector<lower_bound> bounds;
  isl::aff total;
  isl_constraint_list *sides = isl_basic_set_get_constraint_list (hull.get ());
  for (int i = 0; i < isl_constraint_list_size (sides); i++)
    {
      isl_constraint *side = isl_constraint_list_get_at (sides, i);
      const isl::aff form
          = isl_aff_set_constant_si (isl_constraint_get_aff (side), 0);
      isl_constraint_free (side);
      if (auto bound = bound_on (worthwhile, form))
        {
          bounds.push_back (*bound);
          total = total ? isl::aff (isl_aff_add (total.copy (), form.copy ()))
                        : form;
        }
    }
  isl_constraint_list_free (sides);
  if (bounds.empty ())
    return std::nullopt;
  if (auto bound = bound_on (worthwhile, total))
    bounds.push_back (*bound);
  return *std::max_element (bounds.begin (), bounds.end (),
                            [] (const lower_bound &a, const lower_bound &b) {
                              return a.reach () < b.reach ();
                            });
}

} // namespace

void
check_builder::require_sizes (const isl::set &worthwhile)
{
  const requirement why{ requirement::kind::sizes, worthwhile };
  const isl::basic_set hull
      = isl_set_simple_hull (isl_set_remove_divs (worthwhile.copy ()));
  /* The sum wraps only for parameters that a later test turns away, so it can
     do without those tests.  */
  if (const std::optional<lower_bound> rough = best_bound (worthwhile, hull))
    {
      const isl::space space = isl_aff_get_domain_space (rough->form.get ());
      polynomial total;
      for (int p = 0; p < isl_space_dim (space.get (), isl_dim_param); p++)
        total += polynomial::of (symbol_named (
                     isl_space_get_dim_id (space.get (), isl_dim_param, p)))
                 * rough->coefficient (p);
      tree value = m_tests.convert (ssizetype, wrapped (total));
      m_tests.require (
          m_tests.compare (GE_EXPR, value, ssize_int (rough->least)), why);
    }
  require (worthwhile, why);
  m_worthwhile = worthwhile;
  m_known = isl_set_from_basic_set (hull.copy ());
}

} // namespace peepx::loops::modelling
