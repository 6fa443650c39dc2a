/* What GCC can tell apart at compile time is not tested at run time.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */

#define PRODUCT(a, b, c) \
  for (int i = 0; i < n; i++) \
    for (int j = 0; j < n; j++) \
      for (int k = 0; k < n; k++) \
        c[i * n + j] += a[i * n + k] * b[k * n + j];

float x[90000], y[90000], z[90000];

void with_restrict (int n, const float *a, const float *b, float *restrict c) { PRODUCT (a, b, c) }
void with_objects (int n) { PRODUCT (x, y, z) }

/* { dg-final { scan-remark-times "optimized: peepx: loops" 2 } } */
/* { dg-final { scan-dump loops "stays within its rows" } } */
/* { dg-final { scan-dump-not loops "do not overlap" } } */
