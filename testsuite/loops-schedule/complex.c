/* Complex products run in vectors, and still rescue infinities as C asks.  */
/* { dg-options "-O3 -ffp-contract=off -fno-math-errno" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define T double
#include "compare.h"

#define PRODUCT \
  _Complex T (*a)[l / 2] = (void *) pa, (*b)[m] = (void *) pb, (*c)[m] = (void *) pc; \
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l / 2) c[i][j] += a[i][k] * ~b[k][j];

NEST (ordinary, PRODUCT)
NEST (infinite, pa[2] = __builtin_inf (), pa[3] = __builtin_inf (); pb[2 * m + 1] = 0; PRODUCT)

/* The next step would hide a NaN that stands for an infinity.  */
NEST (clipped, pa[2] = __builtin_inf (), pa[3] = __builtin_inf (); pb[2 * m + 1] = 0;
  _Complex T (*a)[l / 2] = (void *) pa, (*b)[m] = (void *) pb;
  T (*c)[m] = (void *) pc;
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l / 2)
    c[i][j] = (c[i][j] > 0 ? c[i][j] : 0) + __real__ (a[i][k] * b[k][j]);)

int
main (void)
{
  COMPARE (ordinary), COMPARE (infinite), COMPARE (clipped);
}

/* { dg-final { scan-remark-times "register tiles" 2 } } */
