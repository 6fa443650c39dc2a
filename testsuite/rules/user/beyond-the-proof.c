/* A proof knows nothing of alias sets, of a volatile access beside a plain one,
   or of registers wider than a word.  */
/* { dg-require-backend i386 } */
/* { dg-options "-O2 -fno-tree-ter -fplugin=./mine.so" } */

#define OPAQUE __attribute__ ((noipa))

/* The store changes the type of the memory, so *Q must be loaded after it.  */
OPAQUE long long
retype (void *p, long long *q, long x)
{
  *(long long *) p = *(long *) p * x;
  return *q * 3 * x;
}
/* { dg-final { scan-remark "applied fold-load-of-product " } } */

OPAQUE double digits (double a, double b) { return a * 10 + b; }
OPAQUE double last_two (double u, double v, double x, double y) { return digits (x, y); }
/* { dg-final { scan-remark-not "applied move-pair " } } */

OPAQUE int sum (int a, int b) { return a + b; }
OPAQUE int
read_twice (int *p, int a, int b, int *q)
{
  int x = *q;
  int y = *(volatile int *) q;
  return sum (x, y);
}
/* { dg-final { scan-assembler {read_twice:[^%]*\(%rcx\)[^(]*\(%rcx\)} } } */

int
main (void)
{
  void *cell = __builtin_malloc (8);
  *(long *) cell = 5;
  return retype (cell, cell, 7) != 735 || last_two (1, 2, 3, 4) != 34;
}
