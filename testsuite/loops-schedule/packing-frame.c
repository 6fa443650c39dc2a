/* The addresses from which two operands are transposed do not fill the stack.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-each-options "-march=haswell -DT=float" "-march=skylake-avx512 -DT=double" } */
/* { dg-require-backend i386 } */
/* { dg-require-hosted "" } */

void
upper_syr2k (int n, int l, int p, int q, int r, T a[][p], T b[][q], T c[][r])
{
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      for (int k = 0; k < l; k++)
        c[i][j] += a[i][k] * b[j][k] + b[i][k] * a[j][k];
}

/* { dg-final { scan-remark "register tiles" } } */
/* { dg-final { scan-remark-not "too much stack" } } */
