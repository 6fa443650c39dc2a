/* Loops of one trip inside one another do not double the code at each level,
   which here would never end.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

#define ONCE for (int p = 0; p < 1; p++)
#define FIVE ONCE ONCE ONCE ONCE ONCE

void
nest (int n, float *c, const float *a)
{
  for (int j = 0; j < n; j++)
    FIVE FIVE FIVE FIVE FIVE
      for (int i = 0; i < n; i++)
        c[(i + p) * n + j] += a[i * n + j];
}

/* { dg-final { scan-remark "trips.c:13:.*nest rescheduled" } } */
