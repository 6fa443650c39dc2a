/* { dg-options "-O2 -fplugin=./mine.so -fplugin-arg-mine-rules-max-rewrites=2" } */
/* { dg-peepx disable=rules } */

#define OPAQUE __attribute__ ((noipa))
#define DATA 0xd6a5c3f19e3779b9u

OPAQUE unsigned long long nibble (unsigned s) { return DATA >> ((s & 7) * 5 + 3); }
/* { dg-final { scan-remark ":7:.*applied shift-add .gimple.rules:3" } } */

OPAQUE __attribute__ ((peepx_off)) unsigned long long exempt (unsigned s) { return DATA >> ((s & 7) * 5 + 3); }
/* { dg-final { scan-remark-not ":10:.*applied" } } */

OPAQUE __attribute__ ((cold)) unsigned circles (unsigned x) { return x ^ 0x80000000; }
/* { dg-final { scan-remark ":13:.*stopped at the bound on rewrites" } } */

OPAQUE int triple (int x) { return x * 6 >> 1; }
/* { dg-final { scan-remark ":16:.*halve-product: a .quoted. . %s .. message" } } */

OPAQUE __attribute__ ((optimize ("wrapv"))) int wraps (int x) { return x * 6 >> 1; }
/* { dg-final { scan-remark-not ":19:.*applied halve-product" } } */

OPAQUE unsigned sum_fits (unsigned x) { return (x ^ 0x12345) + 0x1000; }
OPAQUE unsigned sum_wraps (unsigned x) { return (x ^ 0x12345) + 0xffff0000; }
/* { dg-final { scan-remark ":22:.*applied constants-must-not-wrap" } } */
/* { dg-final { scan-remark-not ":23:.*applied constants-must-not-wrap" } } */

OPAQUE unsigned fed (unsigned x) { return (((x + 1) * x & 1) | x) * 77 ^ x; }
/* { dg-final { scan-remark ":27:.*applied sees-the-result" } } */

OPAQUE int step_down (int x) { return (x ^ 77) - 9; }
OPAQUE int step_up (int x) { return (x ^ 77) + 9; }
/* { dg-final { scan-remark ":30:.*applied cost-has-a-sign" } } */
/* { dg-final { scan-remark ":31:.*its cost of 9 is above largest-step=4" } } */

#ifdef __SIZEOF_INT128__
OPAQUE unsigned __int128 wide (unsigned __int128 x) { return x * 12345; }
#endif
/* { dg-final { scan-remark-not "applied high-product" } } */

int
main (void)
{
  return nibble (2) != DATA >> 13 || exempt (2) != DATA >> 13 || circles (1) != 0x80000001
         || triple (-5) != -15 || wraps (1 << 29) != -(1 << 29) || sum_fits (5) != 0x13340
         || sum_wraps (5) != 0x2340 || fed (3) != (231 ^ 3) || step_down (0) != 68 || step_up (0) != 86;
}
