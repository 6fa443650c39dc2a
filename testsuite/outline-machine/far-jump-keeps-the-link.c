/* Thumb-1 writes a far jump as a bl, which a leaf body could not return after.  */
/* { dg-options "-Os" } */
/* { dg-peepx disable=outline-early,outline-late machine-max-length=2000 } */
/* { dg-require-backend arm } */
/* { dg-final { fired outline-machine } } */
/* { dg-final { scan-assembler-not {\tbl\t\.Lpeepx} } } */

/* No two steps are alike, so that the whole loop is the best repeat.  */
#define STEP(n) p[1 + (n) % 29] = p[1 + (n) % 23] + 1 + (n) % 241;
#define FIVE(n) STEP (n) STEP (n + 37) STEP (n + 101) STEP (n + 433) STEP (n + 1009)
#define TWENTY(n) FIVE (n) FIVE (n + 2003) FIVE (n + 4001) FIVE (n + 6007)
#define HUNDRED(n) TWENTY (n) TWENTY (n + 7) TWENTY (n + 19) TWENTY (n + 53) TWENTY (n + 71)
#define LOOP(id) \
  __attribute__ ((noipa)) static int loop##id (volatile int *p) \
  { \
    p[id] = id; \
    for (;;) \
      { \
        HUNDRED (0) HUNDRED (10007) HUNDRED (20011) HUNDRED (30011) \
        if (p[31] == 0) \
          break; \
        p[31] = 0; \
      } \
    p[30] += 3; \
    p[0] ^= p[30]; \
    return p[id + 3] * id * 77; \
  }
LOOP (1) LOOP (2)

static volatile int cells[32] = { [31] = 1 };

int
main (void)
{
  loop1 (cells);
  loop2 (cells);
  return cells[30] != 6;
}
