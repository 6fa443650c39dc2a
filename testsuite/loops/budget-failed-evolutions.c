/* Each test doubles the paths to a pointer that cannot be modelled.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */

#define TEST(c) if (j != c) p += 1;
#define FOUR(c) TEST (c) TEST (c + 1) TEST (c + 2) TEST (c + 3)
#define SIXTEEN(c) FOUR (c) FOUR (c + 4) FOUR (c + 8) FOUR (c + 12)

void
gather (int n, float *a, float *b, int *index)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float *p = b + index[j];
        SIXTEEN (0) SIXTEEN (16)
        a[j * n + i] = *p;
      }
}

/* { dg-final { scan-remark "missed: +peepx: loops" } } */
