/* A subscript may divide a product that needs more bits than an address has.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

enum { N = 1200000, CHANNELS = 2 };
#define CELL unsigned char
#define CELLS (CHANNELS * N)
#include "twice.h"

#define RESAMPLE(name, times, over) \
  TWICE (name, (int n, int m, CELL *out, CELL *__restrict in), \
    for (int j = 0; j < n; j++) \
      for (int c = 0; c < m; c++) \
        out[c * n + j] = in[(long long) j * times / over] + c;)
RESAMPLE (fine, 2001, 4096)
RESAMPLE (coarse, 3, 4)

int
main (void)
{
  BOTH (fine, N, CHANNELS);
  BOTH (coarse, N, CHANNELS);
}

/* { dg-final { fired loops } } */
