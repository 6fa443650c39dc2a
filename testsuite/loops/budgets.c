/* Past a budget the nest is left as it is, and the remark names the option.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-each-options "-fplugin-arg-peepx-loops-max-statements=1" "-fplugin-arg-peepx-loops-max-parameters=0" "-fplugin-arg-peepx-loops-max-overlap-tests=0" "-fplugin-arg-peepx-loops-max-model-operations=1" "-fplugin-arg-peepx-loops-max-model-operations=900" "-fplugin-arg-peepx-loops-max-check-operations=1" "-fplugin-arg-peepx-loops-max-check-operations=300" } */

void
product (int n, const float *a, const float *b, float *c)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        c[i * n + j] = 0;
        for (int k = 0; k < n; k++)
          c[i * n + j] += a[i * n + k] * b[k * n + j];
      }
}

/* { dg-final { scan-remark {:9:\d+: missed: [^\n]*\(loops-max-[a-z-]+=\d+\)} } } */
/* { dg-final { not-fired loops } } */
