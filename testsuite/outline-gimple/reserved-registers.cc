/* A unit that reserves a register does not get the COMDAT body of one that
   uses it.  */
/* { dg-options "-Oz" } */
/* { dg-parts 3 } */
/* { dg-peepx disable=outline-machine } */
/* { dg-require-backend i386 } */

#include "check.h"

#if PART > 1
register long reserved asm("rbx");
#endif
extern volatile int v[8];
extern long seen;
void hook();

template <int unit, int k> NOIPA void work(int x)
{
  v[0] = x; v[1] = k; v[2] = v[3] + k; v[4] = v[5] * k; v[6] = k; v[7] = v[1] + v[2]; v[3] = k;
  hook();
  v[0] = k; v[1] = x; v[2] = x + k;
}
#define INSTANCE(k) work<PART, 12 * k + 11>,

#if PART == 1
void (*unreserved[])(int) = { EIGHT(INSTANCE) };
#elif PART == 2
void (*instances[])(int) = { EIGHT(INSTANCE) };

int main()
{
  long old = reserved;
  reserved = 4242;
  instances[0](1);
  reserved = old;
  return seen != 4242;
}
#else
volatile int v[8];
long seen;
void hook() { seen = reserved; }
#endif

/* { dg-final { scan-remark {moved .* to peepx.shared.[0-9a-f]{32}} } } */
