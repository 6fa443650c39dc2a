/* The two families keep the same values in opposite registers.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-early,outline-late,registers } */
/* { dg-final { scan-remark "renamed registers" on i386 aarch64 riscv } } */
/* { dg-final { same-code-with-debug } } */

static unsigned total;

__attribute__ ((noipa)) void
add (unsigned a, unsigned b)
{
  total = total * 7 + a * 3 + b;
}

#define STEPS add (a, b), add (b, a), add (a, a + b), add (a ^ b, b), add (a, b)
#define MORE(x, k) add (x + k, x - k)

/* The value that is used more gets the first register.  */
#define USER(name, busy, k) \
  __attribute__ ((noipa)) void name (unsigned a, unsigned b) \
  { \
    STEPS; \
    MORE (busy, k), MORE (busy, 2 * k), MORE (busy, 3 * k); \
    total += a + b; \
  }
USER (first, a, 5) USER (second, b, 7)

int
main (void)
{
  first (10, 200);
  second (3000, 40000);
  return total != 344030598u;
}
