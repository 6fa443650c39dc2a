/* A linker's veneer may overwrite the flags, so no body begins by reading them.  */
/* { dg-each-options "-Os" "-Oz -ffunction-sections" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend aarch64 arm } */
/* { dg-final { fired outline-machine } } */
/* { dg-final { scan-assembler-not {\npeepx\.outlined\.[^:\n]+:\n(\t\.[^\n]*\n)*\t(b(eq|ne)|it)} } } */

static volatile unsigned port[4];

__attribute__ ((noipa)) static void
pause (void)
{
}

#define STEP(id) \
  __attribute__ ((noipa)) static int step##id (int x) \
  { \
    pause (); \
    if (x != id * 10) \
      port[0] = port[1] * 77, port[2] ^= port[0], port[3] -= port[2] >> 3, port[1] += 5; \
    pause (); \
    return id; \
  }
STEP (1) STEP (2) STEP (3) STEP (4)

int
main (void)
{
  return step1 (10) + step2 (0) + step3 (30) + step4 (0) != 10 || port[1] != 10;
}
