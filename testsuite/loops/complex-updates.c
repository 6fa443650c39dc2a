/* The call that recovers a complex product from NaN stays behind its branch,
   even where GCC finds the if-converted body cheaper.  */
/* { dg-do compile } */
/* { dg-options "-O3 -mavx2 -fvect-cost-model=unlimited" } */
/* { dg-require-backend i386 } */

void
eliminate (int n, _Complex double *s, const _Complex double *a, _Complex double x)
{
  for (int i = 0; i < n; i++)
    s[i] -= a[i] * x;
}

/* { dg-final { scan-assembler "__muldc3" } } */
/* { dg-final { scan-assembler-not "cmpunordpd|cmpordpd|blendv" } } */
