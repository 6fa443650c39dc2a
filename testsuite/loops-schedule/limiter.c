/* Arithmetic under a test of data, which GCC leaves scalar, runs in lanes.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx stress } */

#define CELL float
#define CELLS 100
#include "../loops/twice.h"

TWICE (limit, (int n, CELL *out, CELL *in),
  for (int i = 1; i < n - 1; i++)
    {
      CELL behind = in[i] - in[i - 1], ahead = in[i + 1] - in[i], slope = 0;
      if (behind * ahead > 0)
        slope = behind * ahead / (behind + ahead);
      out[i] = in[i] + slope;
    })

int
main (void)
{
  for (int n = 0; n <= CELLS; n += 1 + n / 8)
    BOTH (limit, n);
  return 0;
}

/* { dg-final { scan-remark-times "lanes of" 1 on i386 } } */
