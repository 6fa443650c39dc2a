/* New loops go into the COMDAT group of their caller, so the linker keeps or
   drops them together.  */
/* { dg-options "-O3 -g" } */
/* { dg-require-hosted "" } */
/* { dg-parts 2 } */

template <typename T>
__attribute__ ((noipa)) void
product (int n, const T *a, const T *b, T *c)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

enum { side = 50 };
void elsewhere (const float *, float *);

#if PART == 1
int
main ()
{
  static float a[side * side], c[side * side];
  for (float &cell : a)
    cell = 2;
  product (side, a, a, c);
  elsewhere (a, c);
  return c[side * side - 1] != 8 * side;
}
#else
void
elsewhere (const float *a, float *c)
{
  product (side, a, a, c);
}
#endif

/* { dg-final { scan-remark-times "rescheduled" 2 } } */
/* { dg-final { scan-assembler-not {\.section\t\.text\.[^,\n]*\.loops} } } */
