/* { dg-require-backend i386 } */
/* { dg-options "-O2 -fplugin=./mine.so" } */

#define OPAQUE __attribute__ ((noipa))

OPAQUE void at_0 (int *p) { p[0] = 4343; }
OPAQUE void at_8 (int *p) { p[2] = 4343; }
/* { dg-final { scan-remark ":6:.*applied any-offset " } } */
/* { dg-final { scan-remark ":7:.*applied any-offset " } } */
/* { dg-final { scan-assembler-not {\s0\(%rdi\)} } } */

OPAQUE void field_0 (long *p) { p[0] = 4242; }
OPAQUE void field_24 (long *p) { p[3] = 4242; }
/* { dg-final { scan-remark ":12:.*applied next-field " } } */
/* { dg-final { scan-remark ":13:.*applied next-field " } } */

OPAQUE void by_4 (int *p, long i) { p[i] = 4444; }
OPAQUE void by_1 (char *p, long i) { *(int *) (p + i) = 4444; }
/* { dg-final { scan-remark ":17:.*applied any-scale " } } */
/* { dg-final { scan-remark ":18:.*applied any-scale " } } */

OPAQUE int less (int x) { return x - 4545; }
OPAQUE int more (int x) { return x + 4545; }
/* { dg-final { scan-remark ":22:.*applied subtract-twice " } } */
/* { dg-final { scan-remark-not ":23:.*applied subtract-twice " } } */

OPAQUE int same (int x) { return x + 4646; }
/* { dg-final { scan-remark ":27:.*as-gcc-has-it .*it would change nothing" } } */

int
main (void)
{
  static const int ints_after[5] = { 4343, 4444, 4343, 4444, 0 };
  static const long longs_after[5] = { 4242, 0, 0, 4242, 0 };
  int ints[5] = {};
  long longs[5] = {};
  at_0 (ints), at_8 (ints), by_4 (ints, 3), by_1 ((char *) ints, 4);
  field_0 (longs), field_24 (longs);
  return __builtin_memcmp (ints, ints_after, sizeof ints) || __builtin_memcmp (longs, longs_after, sizeof longs)
         || less (5000) != 455 || more (1) != 4546 || same (1) != 4647;
}
