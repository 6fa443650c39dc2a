/* Vectors that live across throwing calls, setjmp and trapping operations.  */
/* { dg-each-options -O2 "-O2 -g -fnon-call-exceptions" } */
/* { dg-options -Wno-psabi } */
/* { dg-peepx scalarize=all } */

#include <csetjmp>

#include "support/check.h"

static std::jmp_buf place;

__attribute__ ((noipa)) u32x4
step (u32x4 a, int n)
{
  if (n % 3 == 0)
    throw n;
  return a + 1;
}

__attribute__ ((noipa)) void
leave_if (bool wanted)
{
  if (wanted)
    std::longjmp (place, 1);
}

TWICE (caught, (void *p, int n),
  u32x4 *v = static_cast<u32x4 *> (p), a = v[0] * 3;
  try
    {
      for (int i = 0; i < 2; i++)
        a = step (a, n + i) / (v[1] | 1);
    }
  catch (int)
    {
      a = a > v[2] ? a : v[3];
    }
  v[4] = a + a;)

TWICE (jumped, (void *p, int n),
  u32x4 *v = static_cast<u32x4 *> (p), a = v[0] * 3;
  if (setjmp (place) == 0)
    {
      v[1] += a;
      leave_if (n & 1);
    }
  v[2] ^= a * a;)

int
main ()
{
  COMPARE (caught) COMPARE (jumped)
}

/* { dg-final { fired scalarize } } */
