/* Takes the borders off a sum over a window, where tests keep it within bounds.

     for (y...) for (x...)                 inside, where all terms exist:
       for (u...) for (v...)                 out[y][x] += in[y + u][x + v];
         if (is_inside (y + u, x + v))     and along the borders, the loops
           out[y][x] += in[y + u][x + v];    with their tests

   Each cell of `out' is wholly inside or wholly on the border, so its terms
   keep their order.  */

#include "loops/schedule/prepare/prepare.h"

#include "loops/schedule/contractions/layout.h"

namespace peepx::loops
{
namespace
{

/* A full window can be unrolled if it is short.  Other windows are tiled well
   enough together with their borders.  */
bool
gains_from_full_window (const environment &env, const poly_stmt &whole)
{
  auto extent = constant_extent (whole.domain, whole.depth () - 1);
  return extent && *extent <= longest_unrolled_loop
         && !is_tiled_whole (env, whole);
}

/* The points of WHOLE's outer loops at which those from FIRST on run all their
   iterations; null if that is not a matter of a bounded window.  */
isl::set
interior_of (const poly_stmt &whole, unsigned first)
{
  const unsigned count = whole.depth () - first;
  if (isl_set_n_basic_set (whole.domain.get ()) != 1)
    return {};
  isl::set window = isl_set_drop_constraints_involving_dims (
      whole.domain.copy (), isl_dim_set, 0, first);
  if (isl_set_is_bounded (
          isl::set (isl_set_project_out (window.copy (), isl_dim_set, 0, first))
              .get ())
      != isl_bool_true)
    return {};
  isl::set missing = isl_set_subtract (window.copy (), whole.domain.copy ());
  return isl_set_coalesce (isl_set_subtract (
      window.copy (),
      isl_set_eliminate (missing.release (), isl_dim_set, first, count)));
}

} // namespace

bool
peel_borders (const environment &env, group &stmts, unsigned unused_loop)
{
  const std::size_t count = stmts.size ();
  for (std::size_t at = 0; at < stmts.size (); at++)
    {
      poly_stmt &whole = stmts[at];
      unsigned first = whole.depth ();
      while (first > 0 && reduces_along (whole, first - 1))
        first--;
      auto shares_window = [&] (const poly_stmt &other) {
        return &other != &whole && common_loops (whole, other) > first;
      };
      if (first == 0 || whole.depth () - first < 2
          || std::any_of (stmts.begin (), stmts.end (), shares_window))
        continue;
      isl::set interior = gains_from_full_window (env, whole)
                              ? interior_of (whole, first)
                              : isl::set ();
      if (!interior || isl_set_n_basic_set (interior.get ()) != 1
          || isl::is_subset (whole.domain, interior))
        continue;
      poly_stmt border = whole;
      border.is_border = true;
      border.domain = isl_set_coalesce (
          isl_set_subtract (whole.domain.copy (), interior.copy ()));
      for (unsigned d = first; d < border.depth (); d++)
        border.loops[d] = unused_loop++;
      whole.domain = interior;
      stmts.insert (stmts.begin () + ++at, std::move (border));
    }
  return stmts.size () > count;
}

} // namespace peepx::loops
