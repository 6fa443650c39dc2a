/* { dg-options "-Os -mcpu=cortex-m0 -fno-toplevel-reorder" } */

#define KEEP __attribute__ ((noipa))

KEEP int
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

__attribute__ ((weak)) int
replaceable (int a)
{
  return a + 3;
}

KEEP int
to_a_weak_function (int a)
{
  return replaceable (a + 4);
}

KEEP int
fifth (int a, int b, int c, int d, int e)
{
  return a + b + c + d + e;
}

KEEP int
with_stack_argument (int a)
{
  return fifth (a, 1, 2, 3, 4);
}

KEEP int
load (int *p)
{
  return *p;
}

KEEP int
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
  return !(beyond_an_asm (1) == 4 && to_a_weak_function (1) == 8
           && with_stack_argument (1) == 11 && after_another_call (&seven) == 7);
}

/* { dg-final { scan-remark-not "made the last call a jump" } } */
