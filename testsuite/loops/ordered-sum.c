/* GCC computes the terms of a sum of reals in vectors, so where the divider sets
   the pace, vectors of the same width gain nothing.  */
/* { dg-do compile } */
/* { dg-require-backend i386 } */
/* { dg-options "-O3 -march=znver1" } */

#define FOR(v, count) for (int v = 0; v < (count); v++)

void
quotients (double a[restrict 64][64], double b[restrict 64][64], double c[restrict 64][64])
{
  FOR (i, 64) FOR (j, 64) FOR (k, 64)
    c[i][j] += a[i][k] / b[j][k];
}

void
products (double a[restrict 64][64], double b[restrict 64][64], double c[restrict 64][64])
{
  FOR (i, 64) FOR (j, 64) FOR (k, 64)
    c[i][j] += a[i][k] * b[j][k];
}

/* { dg-final { scan-remark "ordered-sum.c:12:.*no faster order was found" } } */
/* { dg-final { scan-remark "ordered-sum.c:19:.*register tiles" } } */
