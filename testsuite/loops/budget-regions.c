/* Only so many nests of one function are rescheduled, so that compile time
   stays in proportion to its size.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx stress loops-max-regions=2 } */

void between (void);

#define NEST \
  for (int j = 0; j < n; j++) \
    for (int i = 0; i < n; i++) \
      a[i * n + j] += b[i * n + j]; \
  between ();

void
three (int n, int *a, const int *b)
{
  NEST NEST NEST
}

/* { dg-final { scan-remark-times "nest rescheduled" 2 } } */
/* { dg-final { scan-remark-times {\(loops-max-regions=2\)} 1 } } */
