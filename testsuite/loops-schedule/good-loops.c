/* Nests that are good as they stand, or too small to gain, are left alone.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */

void
stream (int n, double a[n][n], double b[n][n], double c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[i][j] = a[i][j] + 3 * b[i][j];
}

void
tiny (double a[3][3], double b[3][3], double c[3][3])
{
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      for (int k = 0; k < 3; k++)
        c[i][j] += a[i][k] * b[k][j];
}

/* { dg-final { not-fired loops } } */
/* { dg-final { scan-remark-times "missed: peepx: loops" 2 } } */
