/* With both flags off, accesses and subscripts stay as they are.  */
/* { dg-options -O2 } */
/* { dg-peepx scalarize=all scalarize-load-store=0 scalarize-variable-insert-extract=0 } */
/* { dg-verify whole-accesses } */

#include "support/check.h"

TWICE (update, (u32x4 *v, int n),
  u32x4 a = v[0] * v[1];
  a[n & 3] = 7;
  v[2] = a * a;)

int
main (void)
{
  COMPARE (update)
}

/* { dg-final { fired scalarize } } */
/* { dg-final { scan-remark "stays whole: scalarize-load-store is 0" } } */
/* { dg-final { scan-remark-not "variable subscripts" } } */
