/* The rewrites that prepare a nest count towards `limit' too.  Here the first
   takes the only change, so the nest that it made ready is left alone.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx stress limit=1 } */

void
cleared_rows (int n, int m, int *a, const int *b)
{
  for (int j = 0; j < n; j++)
    {
      __builtin_memset (a + j * n, 0, n * sizeof *a);
      for (int k = 0; k < m; k++)
        for (int i = 0; i < n; i++)
          a[j * n + i] += b[k * n + i];
    }
}

/* { dg-final { scan-dump loops {SCoP at line 10} } } */
/* { dg-final { not-fired loops } } */
