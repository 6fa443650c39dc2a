/* Nests that stream through one array are fused, a call keeps them apart, and
   a nest inside a loop that is turned away is still found.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */

void opaque (void);

#define NEST(to, from) \
  for (int j = 0; j < n; j++) \
    for (int i = 0; i < n; i++) \
      to[i][j] += from[i][j];

void
steps (int n, float a[n][n], float b[n][n])
{
  for (int t = 0; t < n; t++)
    {
      NEST (a, b)
      a[0][0] = 1;
      NEST (b, a)
      opaque ();
      NEST (a, b)
    }
}

/* { dg-final { scan-remark {:16:\d+: missed: [^\n]*side effects} } } */
/* { dg-final { scan-remark {:18:\d+: optimized} } } */
/* { dg-final { scan-remark {:20:\d+: optimized} } } */
/* { dg-final { scan-remark {:22:\d+: optimized} } } */
/* { dg-final { scan-dump loops {domain: [^\n]*S1\[\]} } } */

void
up_to_a_fault (int n, float a[n][n], float b[n][n])
{
  NEST (a, b)
  NEST (b, a)
  for (int i = 0; i < n; i++)
    a[0][i * i] = 0;
}

/* { dg-final { scan-remark {:35:\d+: optimized[^\n]*fusion} } } */
/* For when the arrays overlap, each nest has code of its own too.  */
/* { dg-final { scan-remark {:36:\d+: optimized} } } */
