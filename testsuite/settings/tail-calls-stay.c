/* The search leaves alone the calls that let this run in a bounded stack.  */
/* { dg-options "-Oz" } */
/* { dg-peepx effort=2 } */

static volatile long seen;
long count_down (long);

static long
step (long left)
{
  seen = left * 3, seen = left ^ 0x12345, seen = left + 0x54321;
  return count_down (left - 1);
}

long
count_down (long left)
{
  return left == 0 ? 0 : step (left);
}

int
main (void)
{
  return count_down (3000000);
}

/* { dg-final { scan-remark-not "kept out of line" } } */
