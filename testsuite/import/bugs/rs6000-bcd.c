/* Exits with 0, unless the peephole at altivec.md:4595 of GCC 12 fires.  */

typedef __vector __int128 bcd;

/* Whether a + b + b is positive.  */
__attribute__ ((noipa)) bcd
sum_and_test (bcd a, bcd b, int *is_positive)
{
  bcd sum = __builtin_bcdadd_v1ti (a, b, 0);
  *is_positive = __builtin_bcdadd_gt_v1ti (sum, b, 0);
  return sum;
}

int
main (void)
{
  int is_positive;
  bcd minus_three = { 0x3d }, two = { 0x2c };
  sum_and_test (minus_three, two, &is_positive);
  return !is_positive;
}
