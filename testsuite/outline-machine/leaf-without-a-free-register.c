/* A Thumb leaf that needs all its registers pushes its return address around
   the call of a body.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-early,outline-late,rules } */
/* { dg-require-backend arm } */
/* { dg-final { scan-assembler {push\t\{lr\}\n(\t\.cfi[^\n]*\n)*\tbl\tpeepx} } } */

#define FUNCTION(name, op) \
  __attribute__ ((noipa)) int name (volatile int *p, int a, int b, int c) \
  { \
    p[0] = a; p[1] = b; p[2] = c; p[3] = a; p[4] = b; p[5] = c; \
    p[6] = a; p[7] = b; p[8] = c; p[9] = a; p[10] = b; p[11] = c; \
    return a op b; \
  }
FUNCTION (sum, +) FUNCTION (difference, -) FUNCTION (product, *) FUNCTION (parity, ^)

int cells[12];

int
main (void)
{
  return sum (cells, 1, 2, 3) != 3 || difference (cells, 9, 2, 4) != 7 || product (cells, 3, 4, 5) != 12
         || parity (cells, 6, 3, 7) != 5 || cells[11] != 7;
}
