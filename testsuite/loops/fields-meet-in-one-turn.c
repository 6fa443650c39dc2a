/* No turn of the inner loop depends on another, but within one a field is read
   after it may have been written.  The vectorizer must not gather the loads.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

enum { N = 100 };
#define CELL float
#define CELLS (3 * N * N)
#include "twice.h"

struct point { float x, y; };

TWICE (after_a_write, (int n, int k, struct point *p, float *in),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        p[i * n + j].x += p[k * n + j].y;
        p[i * n + j].y -= p[k * n + j].x;
      }
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      in[i * n + j] += 1;)

TWICE (two_writes, (int n, int k, struct point *p, float *in),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        p[i * n + j].x = i + j;
        p[k * n + j].x = j - i;
        p[i * n + j].y = j;
      }
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      in[i * n + j] += 1;)

int
main (void)
{
  BOTH (after_a_write, N, 3);
  BOTH (two_writes, N, N - 1);
}

/* { dg-final { scan-remark-times "rescheduled" 2 } } */
