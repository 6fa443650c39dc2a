/* { dg-options "-Os -mcpu=cortex-m0 -fno-toplevel-reorder" } */

#define KEEP __attribute__ ((noipa))

KEEP static int
far_away (int a)
{
  return a + 1;
}

KEEP void
padding (void)
{
  __asm__ volatile (".rept 1100\n\tnop\n\t.endr");
}

KEEP int
beyond_an_asm (int a)
{
  return far_away (a + 2);
}

/* Whoever links may weaken it, and bring another.  */
KEEP int
replaceable (int a)
{
  return a + 3;
}

KEEP int
to_an_exported_function (int a)
{
  return replaceable (a + 4);
}

KEEP static int
fifth (int a, int b, int c, int d, int e)
{
  return a + b + c + d + e;
}

KEEP int
with_stack_argument (int a)
{
  return fifth (a, 1, 2, 3, 4);
}

KEEP static int
load (int *p)
{
  return *p;
}

KEEP static int
with_a_local (int a)
{
  return load (&a);
}

KEEP int
after_another_call (int *p)
{
  return with_a_local (load (p));
}

int
main (void)
{
  int seven = 7;
  return !(beyond_an_asm (1) == 4 && to_an_exported_function (1) == 8
           && with_stack_argument (1) == 11 && after_another_call (&seven) == 7);
}

/* { dg-final { scan-remark-not "made the last call a jump" } } */
