/* A vector may be copied whole, or asked its size, at each step.  */
/* { dg-options "-O3 -ffp-contract=off -fsanitize-coverage=trace-pc" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress loops-largest-tile=7 } */

#include <algorithm>
#include <vector>
#define TRACED
#include "twice.h"

using grid = std::vector<double>;

TWICE (copied, (int steps, int n, grid &u, grid &v),
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          v[i * n + j] = 0.3 * (u[i * n + j - 1] + u[(i + 1) * n + j]);
      std::copy (v.begin (), v.end (), u.begin ());
    })

TWICE (swapped, (int steps, int, grid &u, grid &v),
  for (int t = 0; t < steps; t++)
    {
      for (size_t i = 1; i + 1 < u.size (); i++)
        v[i] = 0.3 * (u[i - 1] + u[i + 1]);
      u.swap (v);
    })

TWICE (swapped_first, (int steps, int, grid &u, grid &v),
  for (int t = 0; t < steps; t++)
    {
      std::swap (u, v);
      for (size_t i = 1; i < v.size () - 1; i++)
        v[i] = 0.3 * (u[i - 1] + u[i + 1]);
    })

using kernel = void (int, int, grid &, grid &);

UNTRACED static void
compare (kernel *f, kernel *plain, int n, int in_u, int in_v, bool is_new)
{
  for (int steps : { 0, 1, 8, 9 })
    {
      /* The shorter vector has room for the cells of the longer.  */
      grid u (500), v (500), plain_u (500), plain_v (500);
      for (int i = 0; i < 500; i++)
        u[i] = plain_u[i] = next (), v[i] = plain_v[i] = next ();
      u.resize (in_u), plain_u.resize (in_u);
      v.resize (in_v), plain_v.resize (in_v);
      if (is_new && steps > 1)
        NEW_CODE (f (steps, n, u, v));
      else
        f (steps, n, u, v);
      plain (steps, n, plain_u, plain_v);
      if (u != plain_u || v != plain_v)
        abort ();
    }
}

int
main ()
{
  /* Later libraries leave the iterators in memory.  */
  constexpr bool takes_copies = __GNUC__ == 12;
  compare (copied, copied_ref, 20, 400, 400, takes_copies);
  compare (copied, copied_ref, 20, 460, 440, takes_copies);
  compare (copied, copied_ref, 20, 420, 407, false);
  compare (copied, copied_ref, 0, 30, 30, false);
  compare (copied, copied_ref, 2, 0, 0, false);
  compare (swapped, swapped_ref, 0, 400, 400, true);
  compare (swapped, swapped_ref, 0, 400, 399, false);
  compare (swapped, swapped_ref, 0, 399, 400, false);
  compare (swapped_first, swapped_first_ref, 0, 400, 400, true);
  compare (swapped_first, swapped_first_ref, 0, 400, 399, false);
}

/* { dg-final { scan-remark-times {cc:(?:22|30):\d+: .*time tiles} 2 } } */
/* { dg-final { scan-remark {cc:13:\d+: .*time tiles} before-gcc 13 } } */
