/* A null pointer shares a parameter with an address below its object, which
   must not make the body reach null by arithmetic.  */
/* { dg-options "-Oz -Wno-array-bounds" } */
/* { dg-peepx stress } */

#include "check.h"

int one_based[8], seen, nulls;
NOIPA void note(int *pointer, int weight) { seen += weight; nulls += !pointer; }

#define NOTE(pointer, k) note(pointer, k); seen ^= k * 3; note(pointer, k * k);
NOIPA void run(void)
{
  NOTE(one_based - 1, 1) NOTE(0, 2) NOTE(one_based, 3) NOTE(0, 4)
  NOTE(one_based + 2, 5) NOTE(0, 6) NOTE(one_based - 1, 7)
}

int main(void)
{
  run();
  CHECK(nulls == 6);
  return 0;
}

/* { dg-final { fired outline } } */
