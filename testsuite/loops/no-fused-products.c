/* GCC 12's vectorizer would fuse these products in the new loops, though it
   gives up on the source's.  */
/* { dg-do compile } */
/* { dg-require-backend i386 } */
/* { dg-options "-O3 -march=haswell -ffp-contract=off" } */

void
twiddle (int m, int n, float *x, float *y, float *w, float *v)
{
  for (int k = 0; k < m; k++)
    for (int i = 0; i < n; i += 2)
      {
        float re = x[k * n + i], im = x[k * n + i + 1];
        y[k * n + i] = w[i] * re - w[i + 1] * im;
        y[k * n + i + 1] = w[i] * im + w[i + 1] * re;
        y[(m + k) * n + i] = v[i] * re - v[i + 1] * im;
        y[(m + k) * n + i + 1] = v[i] * im + v[i + 1] * re;
        y[(2 * m + k) * n + i] = re;
        y[(2 * m + k) * n + i + 1] = im;
      }
}

/* { dg-final { scan-remark "nest rescheduled" } } */
/* { dg-final { scan-assembler "vmulps" } } */
/* { dg-final { scan-assembler-not "vfm" } } */
