/* A Thumb leaf that needs all its registers pushes its return address around
   the call of a body.  */
/* { dg-options "-Oz -g" } */
/* { dg-peepx disable=outline-early,outline-late,rules } */
/* { dg-require-backend arm } */
/* { dg-final { scan-assembler {push\t\{lr\}\n(\t\.cfi[^\n]*\n)+\tbl\tpeepx} } } */

#define FUNCTION(name, k) \
  __attribute__ ((noipa)) void name (volatile int *p, int a, int b, int c) \
  { \
    p[0] = a; p[1] = b; p[2] = c; p[3] = a; p[4] = b; p[5] = c; \
    p[6] = a; p[7] = b; p[8] = c; p[9] = a; p[10] = b; p[11] = c; \
    p[k] = a; \
  }
FUNCTION (first, 12) FUNCTION (second, 13) FUNCTION (third, 14) FUNCTION (fourth, 15)

int cells[16];

int
main (void)
{
  first (cells, 1, 2, 3);
  second (cells, 4, 5, 6);
  third (cells, 7, 8, 9);
  fourth (cells, 10, 11, 12);
  return cells[11] != 12 || cells[12] != 1 || cells[13] != 4 || cells[14] != 7 || cells[15] != 10;
}
