/* A vector of vectors is a table of rows, wherever the allocator put them.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */

#include <vector>
#include "twice.h"

using matrix = std::vector<std::vector<double>>;

TWICE (product, (matrix &c, const matrix &a, const matrix &b),
  for (std::size_t i = 0; i < a.size (); i++)
    for (std::size_t j = 0; j < b[0].size (); j++)
      for (std::size_t k = 0; k < b.size (); k++)
        c[i][j] += a[i][k] * b[k][j];)

int
main ()
{
  for (std::size_t n : { 150, 0, 1, 61 })
    {
      const std::vector<double> row (n);
      matrix a (n, row), b (n, row), got (n, row), want (n, row);
      for (std::size_t i = 0; i < n * n; i++)
        a[i / n][i % n] = next () / 7.0, b[i / n][i % n] = next () / 3.0;
      product (got, a, b), product_ref (want, a, b);
      if (got != want)
        abort ();
    }
}

/* { dg-final { scan-remark {:10:\d+: optimized: peepx: loops} } } */
