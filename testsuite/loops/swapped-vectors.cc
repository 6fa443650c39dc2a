/* Two vectors that are swapped at each step get time tiles.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress loops-largest-tile=7 } */

#include <vector>
#include "twice.h"

using grid = std::vector<double>;

TWICE (relax, (int steps, size_t n, grid &u, grid &v),
  for (int t = 0; t < steps; t++)
    {
      for (size_t i = 1; i < n - 1; i++)
        for (size_t j = 1; j < n - 1; j++)
          v[i * n + j] = 0.3 * (u[i * n + j - 1] + u[(i + 1) * n + j]);
      std::swap (u, v);
    })

int
main ()
{
  for (int steps = 0; steps < 12; steps += 3)
    {
      grid u (400), v (410);
      for (double &cell : u)
        cell = next ();
      grid plain_u = u, plain_v = v;
      relax (steps, 20, u, v), relax_ref (steps, 20, plain_u, plain_v);
      if (u != plain_u || v != plain_v)
        abort ();
    }
}

/* { dg-final { scan-remark "time tiles" } } */
