/* The cost model takes new loops only where it predicts a gain, and a refusal
   says what stood in the way of each tactic.  */
/* { dg-do compile } */
/* { dg-require-backend i386 } */
/* { dg-options "-O3 -march=haswell" } */

#define FOR(v, count) for (int v = 0; v < (count); v++)

/* GCC takes 16 of these in a few instructions, and a tile would take 8.  */
void
fixed_point (short a[256][256], short b[256][256], short c[256][256])
{
  FOR (i, 256) FOR (k, 256) FOR (j, 256)
    c[i][j] += a[i][k] * b[k][j] % 3329 >> 3;
}

/* GCC interchanges these loops itself.  */
float grid[64][64];

void
columns (void)
{
  FOR (j, 64) FOR (i, 64)
    grid[i][j] *= 2;
}

void
in_order (int n, float a[n][n], float b[n][n])
{
  FOR (i, n) FOR (j, n)
    b[i][j] = a[i][j] + 1;
}

void
transpose (int n, double a[n][n], double b[n][n])
{
  FOR (i, n) FOR (j, n)
    b[j][i] = a[j][i] + 1;
}

/* { dg-final { scan-remark "prices.c:13:.*register tiles: predicted to run at 0\\.\\d times the speed" } } */
/* { dg-final { scan-remark "prices.c:23:.*no faster order was found" } } */
/* { dg-final { scan-remark "prices.c:30:.*it already goes through each array once, in order" } } */
/* { dg-final { scan-remark "prices.c:37:.*interchange; .*runs when n >= \\d" } } */
