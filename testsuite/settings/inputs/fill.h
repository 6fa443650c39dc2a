/* GCC keeps each constant in a register of its own throughout the loop.  */

#ifndef ATTRIBUTES
#define ATTRIBUTES
#endif

static volatile long total;

ATTRIBUTES __attribute__ ((noipa)) void
put (volatile long *to, long a, long b, long c)
{
  *to += a + b + c;
}

ATTRIBUTES __attribute__ ((noipa)) long
fill (int count)
{
  while (count--)
    put (&total, 1000, 77777, 333333);
  return total;
}
