/* Asked to, the pass shuffles by selects and needs no table.  */
/* { dg-options -O2 } */
/* { dg-peepx scalarize=all scalarize-variable-insert-extract=1 } */
/* { dg-verify no-subscripts } */

#include "support/check.h"

TWICE (pick, (s32x4 *v, int n), v[3] = __builtin_shuffle (v[0], v[1], v[2]);)

int
main (void)
{
  COMPARE (pick)
}

/* { dg-final { fired scalarize } } */
/* { dg-final { scan-dump-not scalarize {lanes\.[0-9]+} } } */
