/* At -Oz a copy is a push and a pop, but not where locals lie below the stack
   pointer.
   { dg-options "-Oz" }
   { dg-require-backend i386 } */

__attribute__ ((noipa)) static long
difference (long a, long b)
{
  return a - b;
}

__attribute__ ((noipa)) static long
with_calls (long a, long b)
{
  return difference (b, a) * difference (a, b) + a;
}

__attribute__ ((noipa)) static long
with_red_zone (long a, long b, long count)
{
  volatile long kept[2] = { a, b };
  long from = a;
  __asm__("" : "+d"(from));
  __asm__("" : "+S"(from) : "d"(from));
  return kept[0] + kept[1] + from + count;
}

int
main (void)
{
  return with_calls (7, 4) != -2 || with_red_zone (1, 20, 300) != 322;
}

/* { dg-final { scan-remark ":15:.* applied copy-through-stack " } } */
/* { dg-final { scan-remark-not ":2\[0-6\]:.* applied copy-through-stack " } } */
