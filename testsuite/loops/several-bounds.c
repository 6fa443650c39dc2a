/* A loop may test several bounds in turn, unless a later test is safe only
   after an earlier one, or the code after it can tell which was met.  */
/* { dg-options "-O3 -ffp-contract=off -fchecking=2" } */
/* { dg-peepx stress } */

#define CELL float
#define CELLS 3200
#include "twice.h"

TWICE (blocked, (int n, CELL *c, CELL *a),
  for (int kk = 0; kk < n; kk += 16)
    for (int jj = 0; jj < n; jj += 16)
      for (int i = 0; i < n; i++)
        for (int k = kk; k < kk + 16 && k < n; k++)
          for (int j = jj; j < n && j < jj + 16; j++)
            c[i * n + j] += a[i * n + k] * a[k * n + j];)

TWICE (filter, (int n, int taps, CELL *c, CELL *a),
  for (int i = 0; i < n * n; i++)
    {
      CELL sum = 0;
      for (int j = 0; j < taps && j <= i && j < n + 3; j++)
        sum += a[i - j] * a[j];
      c[i] = sum;
    })

TWICE (broken_off, (int n, CELL *c, CELL *a),
  int i = 0;
  for (int j = 0; j < n; j++)
    for (i = 0; i < n; i++)
      {
        if (i > j + 2)
          break;
        c[i * n + j] += a[i * n + j];
      }
  c[0] = i;)

TWICE (outermost, (int n, int m, CELL *c, CELL *a),
  int j;
  for (j = 0; j < n && j + 2 < m; j++)
    for (int i = 0; i < n; i++)
      c[i * n + j] += a[i * n + j];
  for (int k = 0; k < j && k < m - 5; k++)
    for (int i = 0; i < n; i++)
      c[i * n + k] *= 3;
  c[0] = j;)

TWICE (divides, (int n, int m, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m && i < n / m; i++)
      c[i * n + j] += a[i * n + j];)

TWICE (three, (int n, int m, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0;; i++)
      {
        if (i >= n)
          break;
        if (i + 1 >= m)
          break;
        if (i + 2 >= 20)
          break;
        c[i * n + j] += a[i * n + j];
      })

int
main (void)
{
  for (int n = 0; n <= 56; n += 7)
    {
      BOTH (blocked, n), BOTH (broken_off, n);
      for (int m = 0; m < 30; m += 9)
        BOTH (filter, n, m), BOTH (outermost, n, m), BOTH (divides, n, m),
          BOTH (three, n, m);
    }
  return 0;
}

/* { dg-final { scan-remark-times "more than one exit" 1 } } */
/* { dg-final { scan-remark-times "register tiles" 2 on i386 aarch64 } } */
/* { dg-final { scan-remark-times "nest rescheduled" 6 } } */
/* { dg-final { same-code-with-debug } } */
