/* Code in which GCC leaves the same waste several times.  */

int printf (const char *, ...);

__attribute__ ((noipa)) static long
sum (long a, long b)
{
  return a + 3 * b;
}

/* The argument is still in its register when the loop is entered or the arms
   join, yet GCC copies it there again.  */
#define JOIN(N)                                                                \
  __attribute__ ((noipa)) static long join##N (long a, long b, long *out)      \
  {                                                                            \
    if (b & 1 << N)                                                            \
      out[N] = b;                                                              \
    return sum (a, N) + sum (a, b) * a;                                        \
  }

JOIN (0)
JOIN (1)
JOIN (2)
JOIN (3)
JOIN (4)
JOIN (5)

/* A byte beyond a short offset, and two large constants that lie close.  */
#define FIELD(N)                                                               \
  __attribute__ ((noipa)) static long field##N (unsigned char *p, long a)      \
  {                                                                            \
    unsigned char n = 0;                                                       \
    for (; n < 9; n++)                                                         \
      a += p[40 + N] + sum (n, a);                                             \
    return a + sum (1001 + N, 1003 + N);                                       \
  }

FIELD (0)
FIELD (1)
FIELD (2)

int
main (void)
{
  static unsigned char bytes[64] = { [40] = 1, 200, 3 };
  long out[6] = { 0 };
  for (long i = -3; i < 40; i += 7)
    printf ("%ld %ld %ld\n",
            join0 (i, i + 1, out) + join1 (i, 2 * i, out) + join2 (5, i, out),
            join3 (i, i, out) + join4 (-i, i, out) + join5 (i, ~i, out),
            field0 (bytes, i) + field1 (bytes, i) + field2 (bytes, out[1]));
  return 0;
}
