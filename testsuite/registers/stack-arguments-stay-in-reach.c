/* What a function saves decides where its arguments lie, and an argument that
   is written must be read again.
   { dg-each-options "-Oz" "-Os" }
   { dg-peepx stress } */

#define KEEP __attribute__ ((noipa))
#define MANY int a, int b, int c, int d, int e, int f, int g, int h, int i, int j

KEEP int
same (int value)
{
  return value;
}

KEEP void
bump (int *value)
{
  ++*value;
}

KEEP int
reads (MANY)
{
  int sum = same (j) + a;
  if (same (b) < j)
    sum += j * i;
  return sum + same (c + d) + e + f + g + h + j;
}

KEEP int
writes (MANY)
{
  for (int turn = 0; turn < a; turn++)
    j += same (j) + b + c + d + e + f + g + h + i;
  return j;
}

KEEP int
lends (MANY)
{
  int before = j;
  bump (&j);
  return before * 100 + j;
}

int
main (void)
{
  return !(reads (1, 2, 3, 4, 5, 6, 7, 8, 9, 10) == 144
           && writes (2, 2, 3, 4, 5, 6, 7, 8, 9, 10) == 172
           && lends (1, 2, 3, 4, 5, 6, 7, 8, 9, 10) == 1011);
}

/* { dg-final { fired registers on arm riscv i386 aarch64 } } */
