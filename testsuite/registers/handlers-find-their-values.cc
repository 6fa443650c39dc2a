/* The unwinder restores the saved registers, whichever the search has chosen.
   { dg-each-options "-Oz" "-Os" }
   { dg-peepx stress }
   { dg-require-hosted "" } */

static unsigned trace;

__attribute__ ((noipa)) unsigned
check (unsigned value)
{
  if (value % 5 == 0)
    throw value;
  return trace += value;
}

__attribute__ ((noipa)) unsigned
attempt (unsigned a, unsigned b, unsigned c, unsigned d)
{
  unsigned e = a * b, f = c ^ d;
  try
    {
      e += check (a);
      f += check (b + e);
      return check (c) + e * f;
    }
  catch (unsigned thrown)
    {
      return thrown + 2 * a + 3 * b + 5 * c + 7 * d + 11 * e + 13 * f;
    }
}

int
main ()
{
  return !(attempt (5, 2, 3, 4) == 265 && attempt (1, 2, 3, 4) == 180);
}

/* { dg-final { fired registers } } */
