/* A `simd' reduction gets register tiles where those beat GCC's vectors, and is
   otherwise left to GCC.  */
/* { dg-do compile } */
/* { dg-options "-O3 -fopenmp-simd" } */
/* { dg-peepx loops-stack-bytes=40960 } */

#define DOT(term) \
  float sum = 0; \
  _Pragma ("omp simd reduction (+: sum)") for (int k = 0; k < n; k++) \
    sum += term;

void
product (int n, float a[n][n], float b[n][n], float c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        DOT (a[i][k] * b[k][j])
        c[i][j] = sum;
      }
}

void
by_vector (int n, float a[n][n], float *x, float *y)
{
  for (int i = 0; i < n; i++)
    {
      DOT (a[i][k] * x[k])
      y[i] = sum;
    }
}

/* { dg-final { scan-remark-times "rescheduled" 1 on i386 aarch64 } } */
/* { dg-final { scan-remark ", packing" } } */
