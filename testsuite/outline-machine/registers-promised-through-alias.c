/* A caller relies on what a function leaves alone even if the function can be
   interposed, when it calls it through a local alias.  */
/* { dg-options "-Oz -fPIC -fno-semantic-interposition" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-hosted "" } */

#define FILL(id) \
  __attribute__ ((noinline)) void fill##id (volatile int *p) \
  { \
    p[0] = id; \
    const int x = p[1]; \
    p[2] = x, p[3] = x, p[4] = x, p[5] = x, p[6] = x, p[7] = x; \
    p[8] = x, p[9] = x, p[10] = x, p[11] = x, p[12] = x, p[13] = x; \
    p[14 + id] = x; \
  }
FILL (1) FILL (2) FILL (3) FILL (4) FILL (5) FILL (6)

__attribute__ ((noipa)) int
keeper (volatile int *p, int a, int b)
{
  fill1 (p);
  return a * b + a;
}

int
main (void)
{
  volatile int cells[32] = { 0 };
  return keeper (cells, 6, 7) != 48;
}
