/* A window is not unrolled into calls on constants: GCC would fold those, and
   round otherwise than the library does.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

void
weigh (int n, double a[restrict n][n + 7], double b[restrict n][n])
{
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      for (int u = 0; u < 7; u++)
        for (int v = 0; v < 7; v++)
          b[i][j] += a[i + u][j + v] * __builtin_cbrt (u + v + 1);
}

/* { dg-final { scan-assembler cbrt } } */
