/* Order and conditions that no subscript shows are kept.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <errno.h>
#include <math.h>
#include <setjmp.h>
#define CELL double
#define CELLS 5000
#include "twice.h"

TWICE (watches_errno, (int n, CELL *a, const CELL *b),
  int *error = &errno;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        *error = 0;
        CELL root = sqrt (b[i * n + j] - 100);
        a[i * n + j] = (CELL) *error + (root > 3);
      })

static jmp_buf way_out;
__attribute__ ((noipa)) static void leave (void) { longjmp (way_out, 1); }

/* No path leads to a return, so post-dominators are arbitrary.  */
TWICE (endless, (int n, CELL *a, const CELL *b),
  for (;;)
    {
      for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
          if (b[i * n + j] > 200 || a[i * n + j] < 50)
            a[i * n + j] = 7;
      leave ();
    })

int
main (void)
{
  BOTH (watches_errno, 70);

  refill ();
  if (!setjmp (way_out))
    endless (70, got, input);
  if (!setjmp (way_out))
    endless_ref (70, want, input);
  if (memcmp (got, want, sizeof got))
    abort ();
  return 0;
}

/* { dg-final { scan-remark {may set errno} } } */
/* { dg-final { scan-dump loops "if the guard holds|if v\\d+, store" } } */
