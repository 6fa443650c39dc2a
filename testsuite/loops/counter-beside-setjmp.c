/* A counter in memory may start from a value that is live across setjmp.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-require-hosted "" } */

#include <setjmp.h>

jmp_buf way_out;
void opaque (int);
int counter;

int
nest (int n, int x, float *a)
{
  if (setjmp (way_out))
    opaque (x);
  opaque (0);
  x = x * 3 + n;
  opaque (1);
  counter = x;
  x = n * n;
  for (; counter < n; counter++)
    for (int j = 0; j < n; j++)
      a[j * n + counter] += 1;
  opaque (2);
  return x;
}
