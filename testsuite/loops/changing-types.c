/* A store may give memory a new type, so arrays of different types are still
   tested for overlap.  Different fields of an array of records are not.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

void
narrow (int n, void *cells)
{
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      ((float *) cells)[j * n + i] = ((double *) cells)[i * n + j];
}

struct pixel { float weight; int count, spare; };

void
weigh (int n, const float *restrict scale, struct pixel *restrict cells)
{
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      cells[i * n + j].weight = cells[i * n + j].count * scale[j];
}

/* { dg-final { scan-remark-times "optimized: peepx: loops" 2 } } */
/* { dg-final { scan-dump loops {Function narrow.*do not overlap.*Function weigh} } } */
/* { dg-final { scan-dump-not loops {Function weigh.*do not overlap} } } */
