/* { dg-require-backend i386 } */
/* { dg-options "-O2 -fno-peephole2 -mtune-ctrl=^read_modify" } */

__attribute__ ((noipa)) int fast (int x, int *p) { return x * x - *p; }
/* { dg-final { scan-remark ":4:.*applied split-load " } } */

__attribute__ ((noipa, cold)) int small (int x, int *p) { return x * x - *p; }
/* { dg-final { scan-remark-not ":7:.*applied split-load " } } */

int
main (void)
{
  int two = 2;
  return fast (3, &two) != 7 || small (3, &two) != 7;
}
