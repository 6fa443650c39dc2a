/* No 64-bit multiply-accumulate comes to follow a memory access.  */
/* { dg-each-options "-Os -mfix-cortex-a53-835769" "-Oz -fomit-frame-pointer -mfix-cortex-a53-835769" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend aarch64 } */
/* { dg-final { fired outline-machine } } */
/* { dg-final { scan-assembler-not {\t(ld|st)[rp][^\n]*\n(\t?\.[^\n]*\n)*\tmadd\tx} } } */

__attribute__ ((noipa)) static long
same (long x)
{
  return x;
}

#define SUM(id, test) \
  __attribute__ ((noipa)) static long sum##id (long a, long b, long c) \
  { \
    if (same (id) test) \
      return id; \
    long r = same (a * b + c); \
    r = same (r + 1000); \
    r = same (r + 2000); \
    return same (r ^ id * 64) + a; \
  }
SUM (1, > 3) SUM (2, < 1) SUM (3, == 5) SUM (4, != 4) SUM (5, > 9)

int
main (void)
{
  return sum1 (2, 3, 4) + sum2 (2, 3, 4) + sum3 (2, 3, 4) + sum4 (2, 3, 4) + sum5 (2, 3, 4)
         != 10 + (3010 ^ 64) + (3010 ^ 128) + (3010 ^ 192) + (3010 ^ 256) + (3010 ^ 320);
}
