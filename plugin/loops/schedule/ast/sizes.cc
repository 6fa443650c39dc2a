#include "loops/schedule/ast/sizes.h"

namespace peepx::loops
{

/* The domain is large enough if it holds two points that lie that far apart
   along all dimensions at once.  So a triangle or a skewed domain is judged
   by what it holds, not by the box around it.  */
isl::set
large_enough (const symbol_table &symbols, const isl::set &domain,
              const threshold &wanted)
{
  auto [least, total] = wanted;
  /* An extent is one more than the greatest distance between two points.  */
  isl::set convex = isl_set_remove_divs (domain.copy ());
  isl::set reach = isl_map_deltas (
      isl_map_from_domain_and_range (convex.copy (), convex.copy ()));
  isl::aff sum
      = isl_aff_zero_on_domain_space (isl_set_get_space (reach.get ()));
  for (unsigned d = 0; d < least.size (); d++)
    if (least[d] > 0)
      {
        reach = isl_set_lower_bound_si (reach.release (), isl_dim_set, d,
                                        least[d] - 1);
        sum = isl_aff_set_coefficient_si (sum.release (), isl_dim_in, d, 1);
        total--;
      }
  sum = isl_aff_set_constant_si (sum.release (), -total);
  return symbols.parameters_of (isl_set_intersect (
      reach.release (),
      isl_pw_aff_nonneg_set (isl_pw_aff_from_aff (sum.release ()))));
}

std::optional<isl::set>
profitable_sizes (const ast_context &where, const isl::set &domain,
                  const thresholds &wanted)
{
  isl::set sizes = large_enough (*where.symbols, domain, wanted.front ());
  /* The run-time check tests the pieces in isl's order, which follows how they
     were united.  The first threshold is the usual one, and is to stay first.
   */
  isl::set others;
  for (auto other = wanted.begin () + 1; other != wanted.end (); ++other)
    {
      isl::set more = large_enough (*where.symbols, domain, *other);
      others = others ? isl_set_union (others.release (), more.release ())
                      : more.release ();
    }
  if (others)
    sizes = isl_set_union (sizes.release (), others.release ());
  if (isl::is_empty (sizes) && !where.env->ignores_sizes)
    return std::nullopt;
  return sizes;
}

} // namespace peepx::loops
