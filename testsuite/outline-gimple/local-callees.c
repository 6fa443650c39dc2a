/* A static function may take its arguments in registers only while nothing
   calls it through a pointer.  */
/* { dg-do compile } */
/* { dg-require-backend i386 } */
/* { dg-options "-Oz -m32 -fno-pie -fno-asynchronous-unwind-tables" } */
/* { dg-peepx stress disable=outline-machine,outline-early,rules } */

volatile int trace;
static __attribute__((noinline)) int twice(int x) { return x * 2; }
static __attribute__((noinline)) int negated(int x) { return -x; }

#define USE(f) trace = x * 7; x = f(trace); trace = x * 3;
void first(int x) { USE(twice) }
void second(int x) { USE(negated) }

/* { dg-final { scan-assembler {\$negated} } } */
/* { dg-final { scan-assembler {\nnegated:[^@]*\(%e[sb]p\), %eax\n[^@]*negl} } } */
