/* Products of bytes use the target's dot products, for every zero point.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

#define T int
#include "compare.h"

static int zero_point;

NEST (rescaled,
  signed char (*in)[l] = (void *) pa, (*weights)[3][l] = (void *) pb, (*out)[n] = (void *) pc;
  const int zero = zero_point;
  FOR (x, 0, m) FOR (o, 0, n)
    {
      int sum = 0;
      FOR (d, 0, 3) FOR (c, 0, l)
        if (x + d >= 1 && x + d - 1 < m)
          sum += (in[x + d - 1][c] + zero) * weights[o][d][c];
      sum >>= 9;
      out[x][o] = sum < -128 ? -128 : sum > 127 ? 127 : sum;
    })

NEST (mixed_signs,
  unsigned char (*a)[l] = (void *) pa;
  signed char (*b)[l] = (void *) pb;
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l)
    pc[i * m + j] += a[i][k] * b[j][k];)

int
main (void)
{
  COMPARE (mixed_signs);
  zero_point = -32;
  COMPARE (rescaled);
  /* Each is the last that some instruction takes, or the first that it does not.  */
  static const int edges[] = { -127, -128, 128, 129, 32640, 32641, -32640, -32641 };
  FOR (at, 0, 8)
    {
      zero_point = edges[at];
      COMPARE_AT (rescaled, 17, 7, 5);
    }
}

/* { dg-final { scan-remark "register tiles" } } */
/* { dg-final { scan-remark-times "dot products" 2 on i386 } } */
