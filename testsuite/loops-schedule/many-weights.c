/* Each weight of a filter is spread over a vector.  One filter stays within the
   stack allowance by using short vectors; the other cannot, and is left alone.  */
/* { dg-do compile } */
/* { dg-require-backend i386 } */
/* { dg-options "-O3 -march=skylake-avx512" } */

#define FOR(v, end) for (int v = 0; v < (end); v++)

void
one_filter (int n, float a[n][n + 6], float b[n][n], float w[7][7])
{
  FOR (i, n) FOR (j, n)
    {
      float sum = 0;
      FOR (y, 7) FOR (x, 7) sum += w[y][x] * a[i + y][j + x];
      b[i][j] = sum;
    }
}

void
two_weights (int n, float a[n][n + 6], float b[n][n], float w[7][7], float v[7][7])
{
  FOR (i, n) FOR (j, n)
    {
      float sum = 0;
      FOR (y, 7) FOR (x, 7) sum += w[y][x] * a[i + y][j + x] + v[y][x];
      b[i][j] = sum > 0 ? sum : 0;
    }
}

/* { dg-final { scan-remark-times "rescheduled" 1 } } */
/* { dg-final { scan-remark "too much stack" } } */
