/* The same loads and stores in different orders are different code when the
   pointers may be equal.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-final { fired outline-machine } } */

#define A p[0] = x;
#define B q[0] = y;
#define C *r = p[1];
#define D q[1] = x;
#define ORDER(name, steps) \
  __attribute__ ((noipa)) void name (int *p, int *q, int *r, int x, int y) \
  { \
    steps r[1] = x + y; r[2] = x - y; r[3] = x ^ y; \
  }
ORDER (abcd, A B C D) ORDER (bacd, B A C D) ORDER (abdc, A B D C)
ORDER (badc, B A D C) ORDER (cdab, C D A B) ORDER (dcba, D C B A)

static int
differs (void (*f) (int *, int *, int *, int, int), int first, int seen)
{
  int cells[2] = { 0, 9 }, r[4];
  f (cells, cells, r, 5, 6);
  return cells[0] != first || r[0] != seen || r[1] != 11;
}

int
main (void)
{
  return differs (abcd, 6, 9) || differs (bacd, 5, 9) || differs (abdc, 6, 5)
         || differs (badc, 5, 5) || differs (cdab, 6, 9) || differs (dcba, 5, 5);
}
