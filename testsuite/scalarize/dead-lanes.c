/* Without a vector unit, lanes that nobody reads go, even round a loop.  */
/* { dg-each-options -O2 -Oz } */
/* { dg-no-vectors "" } */
/* { dg-require-hosted "" } */
/* { dg-peepx disable=outline,rules } */

typedef unsigned u32x8 __attribute__ ((vector_size (32)));

__attribute__ ((noipa)) unsigned
first_lane (const u32x8 *v, int count)
{
  u32x8 hash = { 1, 2, 3, 4, 5, 6, 7, 8 };
  for (int i = 0; i < count; i++)
    hash = hash * v[i] + (hash >> 3);
  return hash[0];
}

int
main (void)
{
  static const u32x8 v[2] = { { 24, 1, 1 }, { 5, 1, 1 } };
  return first_lane (v, 2) != 123;
}

/* { dg-final { fired scalarize } } */
/* { dg-final { smaller-than-plain 0.7 } } */
