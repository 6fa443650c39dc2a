/* A product that skips zero factors gets register tiles, and skips them still.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include <sys/mman.h>

enum { N = 32, PITCH = 65536 / sizeof (double) };

__attribute__ ((noipa)) void
product (int n, int pitch, const double *a, const double *b, double *c)
{
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      if (a[i * n + k] != 0)
        for (int j = 0; j < n; j++)
          c[i * n + j] += a[i * n + k] * b[k * pitch + j];
}

int
main (void)
{
  static double a[N * N], c[N * N];
  double *b = mmap (0, N * 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int at = 0; at < N * N; at++)
    a[at] = 2, b[at / N * PITCH + at % N] = 1;
  product (N, PITCH, a, b, c);
  if (c[0] != 2 * N || c[N * N - 1] != 2 * N)
    return 1;

  /* The very last test fails, and spares an infinity.  */
  a[N * N - 1] = 0;
  b[(N - 1) * PITCH] = __builtin_inf ();
  product (N, PITCH, a, b, c);
  if (c[(N - 1) * N] != 4 * N - 2)
    return 2;

  /* A row that only zeros would multiply is not read.  */
  for (int i = 0; i < N; i++)
    a[i * N + 5] = 0;
  mprotect (b + 5 * PITCH, 65536, PROT_NONE);
  product (N, PITCH, a, b, c);
  return c[1] != 6 * N - 2;
}

/* { dg-final { scan-remark "register tiles.*tests for zeros made first" } } */
