/* { dg-require-backend i386 } */
/* { dg-options "-O2 -fplugin=./mine.so" } */
/* { dg-final { same-code-with-debug } } */

#define OPAQUE __attribute__ ((noipa))

OPAQUE long split (long x, long *p) { return x * x - *p; }
/* { dg-final { scan-remark ":7:.*applied split-load " } } */

OPAQUE int undone (int x) { return x ^ 1234; }
/* { dg-final { scan-remark ":10:.*missed: .*the target has no such instruction" } } */

OPAQUE void rcx_is_free (int *p) { *p = 5678; }
/* { dg-final { scan-remark ":13:.*applied needs-rcx " } } */

OPAQUE long fourth (int *p, long b, long c, long d) { return d; }
OPAQUE long rcx_is_taken (int *p, long b, long c, long d) { *p = 5678; return fourth (p, b, c, d); }
/* { dg-final { scan-remark-not ":17:.*applied needs-rcx " } } */

OPAQUE int prepared (void) { return 8765; }
OPAQUE int fails (void) { return 8767; }
/* { dg-final { scan-remark ":20:.*applied asks-gcc-style " } } */
/* { dg-final { scan-remark-not ":21:.*applied asks-gcc-style " } } */

int
main (void)
{
  long two = 2;
  int a, b;
  rcx_is_free (&a);
  return split (3, &two) != 7 || undone (1) != 1235 || rcx_is_taken (&b, 0, 0, 9) != 9 || a != 5678
         || b != 5678 || prepared () != 8765 || fails () != 8767;
}
