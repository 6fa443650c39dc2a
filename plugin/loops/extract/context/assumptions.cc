#include "loops/extract/context/assumptions.h"

namespace peepx::loops::modelling
{

void
assumption_list::exclude (const isl::set &points)
{
  const isl::set excluded = isl_set_params (points.copy ());
  if (!isl::is_empty (
          isl_set_intersect (excluded.copy (), m_facts.ranges.copy ())))
    m_facts.assumptions.push_back ({ isl_set_coalesce (excluded.copy ()) });
}

void
assumption_list::assume_zero (const polynomial &value)
{
  exclude (isl_pw_aff_non_zero_set (
      m_symbols.affine (value, 0, nullptr)->release ()));
}

void
assumption_list::assume_not_null (const polynomial &address)
{
  m_facts.assumptions.emplace_back ().not_null = address;
}

/* Excludes the parameters for which some value lies below the type, and those
   for which some value lies above it.  */
bool
assumption_list::assume_fits (const polynomial &value, tree type,
                              const isl::set &domain, gimple *user)
{
  if (!domain)
    {
      m_deferred.push_back ({ value, type, user });
      return true;
    }
  const isl_size dimensions = isl_set_dim (domain.get (), isl_dim_set);
  const auto function = m_symbols.affine (value, dimensions, user);
  if (!function)
    return assume_product_fits (value, type, domain, user);

  const auto [least, greatest] = range_of (type);
  const isl::set values = image (*function, domain);
  exclude (isl_set_upper_bound_val (
      values.copy (), isl_dim_set, 0,
      isl_val_int_from_si (m_symbols.ctx (), least - 1)));
  /* No affine function of values within the magnitude reaches 2^62.  */
  if (TYPE_PRECISION (type) < 64)
    exclude (isl_set_lower_bound_val (
        values.copy (), isl_dim_set, 0,
        isl_val_int_from_si (m_symbols.ctx (), greatest + 1)));
  return true;
}

/* Likewise for a value such as i * n + j, which isl cannot hold.  The check
   bounds i and j apart, and multiplies the ends by n.  */
bool
assumption_list::assume_product_fits (const polynomial &value, tree type,
                                      const isl::set &domain, gimple *user)
{
  if (value.is_too_large ())
    return false;
  /* n * i + n * k + j + 1 is taken as n * (i + k) + 1 * (j + 1).  */
  std::map<monomial, polynomial> by_factor;
  for (const auto &[symbols, factor] : value.terms ())
    {
      monomial fixed;
      monomial varying;
      for (const symbol_id id : symbols)
        (m_symbols.varies (id) || symbols.size () == 1 ? varying : fixed)
            .push_back (id);
      by_factor[fixed] += polynomial (varying, factor);
    }

  assumption fits;
  std::tie (fits.least, fits.greatest) = range_of (type);
  const isl_size dimensions = isl_set_dim (domain.get (), isl_dim_set);
  for (const auto &[fixed, varying] : by_factor)
    {
      const auto function = m_symbols.affine (varying, dimensions, user);
      if (!function)
        return false;
      fits.terms.push_back ({ { fixed, 1 }, image (*function, domain) });
    }
  if (!isl::is_empty (domain))
    m_facts.assumptions.push_back (std::move (fits));
  return true;
}

bool
assumption_list::resolve_deferred (const isl::set &domain)
{
  for (const deferred_fit &fit : std::exchange (m_deferred, {}))
    if (!assume_fits (fit.value, fit.type, domain, fit.user))
      return false;
  return true;
}

bool
assumption_list::is_contradictory () const
{
  return std::any_of (
      m_facts.assumptions.begin (), m_facts.assumptions.end (),
      [this] (const assumption &each) {
        return each.excluded && isl::is_subset (m_facts.ranges, each.excluded);
      });
}

} // namespace peepx::loops::modelling
