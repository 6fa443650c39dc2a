/* Each function is refused with the advice in the comment before it, and is
   rescheduled once -DFOLLOWED has followed that.  The functions at the end are
   refused without advice, since none would help.  */

#include <setjmp.h>

#ifdef FOLLOWED
#define EITHER(before, after) after
#else
#define EITHER(before, after) before
#endif

#define FOR(v) for (int v = 0; v < n; v++)
#define COLUMNS FOR (j) FOR (i)
#define CELL a[i * n + j]

/* Advice: do not jump into the middle of a loop */
void
jumps (int n, int skip, float *a)
{
  COLUMNS
    {
      int k = 0;
      EITHER (if (skip) goto inside;, )
      do
        {
          CELL += EITHER (1, (k > 0 || !skip));
        inside:
          CELL *= 3;
        }
      while (++k < n);
    }
}

/* Advice: work out the bound before the loop */
void
leaves_early (int n, const int *limit, float *a)
{
  int rows = EITHER (n, n < *limit ? n : *limit);
  FOR (j)
    for (int i = 0; i < rows; i++)
      {
        CELL += 1;
        EITHER (if (i + 1 >= *limit) break;, )
      }
}

/* Advice: move the nest into a function of its own */
jmp_buf again;
void report (float);
#define TOTAL FOR (j) FOR (i) { CELL += 1; total = CELL; }
#ifdef FOLLOWED
float
jumps_back (int n, float *a, float total)
{
  TOTAL
  return total;
}
#else
void
jumps_back (int n, float *a, float total)
{
  setjmp (again);
  report (total);
  TOTAL
  report (total);
}
#endif

/* Advice: define the function where it can be inlined */
EITHER (float scaled (float);, static inline float scaled (float x) { return 3 * x; })
void calls (int n, float *a) { COLUMNS CELL = scaled (CELL); }

/* Advice: compile with -fno-math-errno */
void
sets_errno (int n, const double *x, const double *y, double *a)
{
  FOR (i) FOR (j)
    {
      double sum = 0;
      FOR (k) sum += x[i * n + k] * y[k * n + j];
      CELL = __builtin_log (sum);
    }
}

/* Advice: resize it before the nest */
struct buffer { float *cells; };
void
grows (int n, const int *is_full, struct buffer *b)
{
  EITHER (, b->cells = __builtin_realloc (b->cells, 8L * n * n);)
  FOR (j)
    {
      EITHER (if (is_full[j]) b->cells = __builtin_realloc (b->cells, 8L * n * n);, )
      FOR (i) b->cells[i * n + j] += 1;
    }
}

/* Advice: move the asm out of the nest */
void
assembly (int n, float *a)
{
  COLUMNS { CELL += 1; EITHER (__asm__ volatile ("");, ) }
  __asm__ volatile ("");
}

/* Advice: copy the volatile value to a local */
volatile float gain;
void
is_volatile (int n, float *a)
{
  float copy = EITHER (0, gain);
  COLUMNS CELL *= EITHER (gain, copy);
}

/* Advice: copy those cells to an array before the nest */
void
gathers (int n, const int *at, const float *x, const float *y, float *copy, float *a)
{
  EITHER (, FOR (k) FOR (j) copy[k * n + j] = y[at[k * n + j]];)
  FOR (i)
    FOR (j) FOR (k) CELL += x[i * n + k] * EITHER (y[at[k * n + j]], copy[k * n + j]);
}

/* Advice: keep the rows in one block */
void
planes (int n, EITHER (float ***a, float *a))
{
  FOR (k) COLUMNS EITHER (a[i][j][k], a[(i * n + j) * n + k]) += 1;
}

/* Advice: use sums of counters times constants */
void
splits (int n, const float *x, float *a)
{
  FOR (j)
    EITHER (for (int r = 0; r < n * n; r++), FOR (i) FOR (k))
      a[EITHER (r, (i * n + k)) * n + j] += x[EITHER (r / n, i) * n + j];
}

/* Advice: index it in the same way throughout */
void
two_shapes (int n, int steps, float *a, float *b)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          b[i * n + j] = a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j + 1];
      EITHER (for (int i = 0; i < n * n; i++) a[i] = b[i] / 3;, FOR (i) FOR (j) CELL = b[i * n + j] / 3;)
    }
}

/* Advice: avoid bit-fields */
struct flags { EITHER (unsigned low : 3, unsigned char low); };
void fields (int n, struct flags *a) { COLUMNS CELL.low = (CELL.low + 1) & 7; }

/* Advice: keep counters and sizes in local variables */
struct grid { int rows; };
void
rewrites_size (int n, struct grid *g, float *a)
{
  int rows = EITHER (0, n);
  FOR (j)
    {
      EITHER (g->rows, rows) = n - j;
      for (int i = 0; i < EITHER (g->rows, rows); i++)
        ((int *) a)[i * n + j] += 1;
    }
  g->rows = EITHER (g->rows, rows);
}

/* Advice: make it a local variable */
int row, column;
void
global_counters (int n, int *a)
{
  EITHER (, int row; int column;)
  for (column = 0; column < n; column++)
    for (row = 0; row < n; row++)
      a[row * n + column] += 1;
}

/* Advice: load it into a local variable before the nest */
void
guarded_size (int n, const int *pitch, float alpha, float *a)
{
  int copy = EITHER (0, *pitch);
  COLUMNS
    if (alpha != 0)
      a[i * EITHER (*pitch, copy) + j] *= alpha;
}

/* Advice: divide the function */
void
two_nests (int n, float *a)
{
  COLUMNS CELL += 1;
  EITHER (report (0); COLUMNS CELL *= 3;, )
}

/* Advice: declare the pointers restrict */
#define EIGHT(F, p) F (p##0) F (p##1) F (p##2) F (p##3) F (p##4) F (p##5) F (p##6) F (p##7)
#define PARAMETER(p) , float *EITHER (, restrict) p
#define TERM(p) +p[i * n + j]
#define UPDATE(p) p[i * n + j] += sum;
void
many_arrays (int n, float first EIGHT (PARAMETER, x) EIGHT (PARAMETER, y))
{
  COLUMNS
    {
      float sum = first EIGHT (TERM, x);
      EIGHT (UPDATE, y)
    }
}

#ifndef FOLLOWED
int printf (const char *, ...);

/* No advice: the order is the best already.  */
void in_order (int n, float *a) { FOR (i) FOR (j) CELL = scaled (CELL); }

/* No advice: the time goes to the call in any order.  */
void logarithms (int n, double *a) { COLUMNS CELL = __builtin_log (CELL); }

/* No advice: it cannot be inlined.  */
void prints (int n, float *a) { COLUMNS CELL += printf ("%d", i); }

/* No advice: the bound cannot be known beforehand.  */
void searches (int n, float *a) { COLUMNS { if (CELL == 0) break; CELL += 1; } }

/* No advice: each cell is read once.  */
void shuffles (int n, const int *at, const float *x, float *a) { COLUMNS CELL = x[at[i * n + j]]; }

/* No advice: the stores are the point.  */
void device (int n, volatile float *a) { COLUMNS CELL = 1; }
#endif
