/* The operands of an asm stay where the user put them.
   { dg-options "-Oz" }
   { dg-peepx stress }
   { dg-require-backend arm riscv i386 aarch64 } */

#if defined __arm__
#define NAME "r5"
#define READ "mov %0, r5"
#elif defined __riscv
#define NAME "s4"
#define READ "mv %0, s4"
#elif defined __aarch64__
#define NAME "x22"
#define READ "mov %w0, w22"
#else
#define NAME "esi"
#define READ "movl %%esi, %0"
#endif

__attribute__ ((noipa)) int
twice (int value)
{
  return 2 * value;
}

__attribute__ ((noipa)) int
through_register (int a, int b)
{
  int doubled = twice (b), seen;
  register int held __asm__ (NAME) = a + doubled;
  __asm__ (READ : "=r"(seen) : "r"(held));
  return twice (seen) + a;
}

int
main (void)
{
  return through_register (3, 4) != 25;
}

/* { dg-final { fired registers } } */
