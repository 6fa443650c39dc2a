/* A call through t0 that the linker leaves long overwrites t1 too.  */
/* { dg-options "-Os -mno-relax" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-require-backend riscv } */
/* { dg-final { fired outline-machine } } */

#define FUNCTION(name, k, op) \
  __attribute__ ((noipa)) long name (volatile long *p, long a, long b, long c, long d, long e, long f, long g) \
  { \
    long h = p[k] op p[k + 1]; \
    __asm__ volatile (""); \
    p[1] = a; p[2] = b; p[3] = c; p[4] = d; p[5] = e; p[6] = f; p[7] = g; p[8] = h; \
    __asm__ volatile (""); \
    return h op a op b op c op d op e op f op g; \
  } \
  __attribute__ ((noipa)) void light_##name (volatile long *p, long a) \
  { p[1] = a; p[2] = a; p[3] = a; p[4] = a; p[5] = a; p[6] = a; p[7] = a; p[k] = a; }
FUNCTION (sum, 11, +) FUNCTION (either, 12, |) FUNCTION (parity, 13, ^) FUNCTION (difference, 14, -)

long cells[40] = { [11] = 1, 2, 4, 8, 3 };
#define CALL(f) f (cells, 0, 0, 0, 0, 0, 0, 0)

int
main (void)
{
  return CALL (sum) + CALL (either) + CALL (parity) + CALL (difference) != 3 + 6 + 12 + 5;
}
