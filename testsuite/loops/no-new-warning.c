/* GCC has nothing to say about these nests, and must have nothing to say about
   their checks and their new code.  */
/* { dg-do compile } */
/* { dg-options "-O3 -Wall -Wextra -Wstrict-overflow=5 -Warray-bounds=2 -Wnull-dereference" } */
/* { dg-peepx stress } */

#include "product.h"

struct matrix { int rows, columns; float *cells; };

float
hoisted (struct matrix *m, float *out)
{
  float last = 0;
  for (int j = 0; j < m->columns; j++)
    for (int i = 0; i < m->rows; i++)
      out[i * m->columns + j] += last = m->cells[i * m->columns + j];
  return last;
}

void
triangle (int n, float *a, const float *b)
{
  for (int j = 0; j < n; j++)
    for (int i = 0; i < j; i++)
      a[i * n + j] += b[i * n + j];
}

/* { dg-final { scan-remark-times "nest rescheduled" 3 } } */
