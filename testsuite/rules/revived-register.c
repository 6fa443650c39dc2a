/* A register that keeps its constant for a later use no longer dies at the
   earlier one, and later passes must not be told that it does.  */
/* { dg-do compile } */
/* { dg-options "-Os" } */
/* { dg-require-backend i386 } */
/* { dg-peepx dump=rules disable=constants,registers,settings } */

void
use_twice (int *p, int *q, int n)
{
  register int first asm ("ecx") = 1000;
  asm ("" : "=m"(*p) : "r"(first));
  if (n > 3)
    n = *q;
  else
    q[1] = n;
  *q = n;
  if (p[5])
    {
      register int second asm ("ecx") = 1000;
      asm ("" : "=m"(p[2]) : "r"(second));
    }
}

/* { dg-final { scan-remark "applied drop-known-constant" } } */
/* { dg-final { scan-dump rules {REG_DEAD [^\n]* second } } } */
/* { dg-final { scan-dump-not rules {REG_DEAD [^\n]* first } } } */
