/* Values from outside the nest keep their types in the generated function.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */

typedef void handler (int);

void
choose (int n, handler *table[n][n], long level[n][n], handler *low, handler *high)
{
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      table[i][j] = level[i][j] > 3 ? high : low;
}

/* { dg-final { scan-remark "interchange" } } */
