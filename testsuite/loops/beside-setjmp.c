/* The check does not reach back to a value that is live across setjmp.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <setjmp.h>

jmp_buf way_out;
int opaque (int);
float a[1000][1000], b[1000][1000];

int
add (int n, int k)
{
  if (setjmp (way_out))
    return opaque (n);
  opaque (0);
  int m = n + 1;
  n = k * 3;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < m; i++)
      a[i][j] += b[i][j];
  opaque (0);
  return n;
}

/* { dg-final { scan-remark "peepx: loops: nest" } } */
