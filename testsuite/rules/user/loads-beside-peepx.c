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

int
main (void)
{
  return nibble (2) != DATA >> 13 || exempt (2) != DATA >> 13 || circles (1) != 0x80000001
         || triple (-5) != -15 || wraps (1 << 29) != -(1 << 29);
}
