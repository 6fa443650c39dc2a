/* A call after a nest is still a jump, though the new loops hand a scalar back
   through the caller's frame.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

int next (int, float);

int
step (int n, float a[n][n], float b[n][n])
{
  float last = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[j][i] = last = a[j][i] + 1;
  return next (n, last);
}

/* { dg-final { fired loops } } */
/* { dg-final { scan-assembler {\t(jmp|b|tail)\tnext} } } */
/* { dg-final { scan-assembler-not {\t(call|bl)\tnext} } } */
