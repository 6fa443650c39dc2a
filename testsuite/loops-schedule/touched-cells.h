/* Builds a nest with and without the plugin, and compares the results and the
   exception flags at each size up to LARGEST.  Define the element type T first.

   The plain build notes which cells it touches.  The others then hold
   signalling NaNs, and the rows are spaced so that one edge of the touched
   cells, straight or slanted, runs along pages that allow no access.  */

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST = 70, SIDE = LARGEST + 4, MATRICES = 3 };

static T want[MATRICES][SIDE][SIDE];
static char is_touched[MATRICES][SIDE][SIDE];

#define FOR(v, low, high) for (int v = (low); v < (high); v++)
#define CELL(m, i, j) \
  (*(is_plain ? is_touched[m][i][j] = 1, &want[m][i][j] : &matrix_##m[i][j]))
#define A(i, j) CELL (0, i, j)
#define B(i, j) CELL (1, i, j)
#define C(i, j) CELL (2, i, j)
#define ARGUMENTS \
  (int n, int l, int p, int q, int r, T (*matrix_0)[p], T (*matrix_1)[q], T (*matrix_2)[r])
#define NEST(name, ...) \
  __attribute__ ((noipa)) void name ARGUMENTS \
  { enum { is_plain = 0 }; __VA_ARGS__ } \
  __attribute__ ((noipa, peepx_off, optimize ("O1"))) void name##_plain ARGUMENTS \
  { enum { is_plain = 1 }; __VA_ARGS__ }

typedef void nest ARGUMENTS;

#define IS_REAL ((T) 0.5 != 0)

/* With rising or falling data, A (i, 0) * B (0, j) overflows on just one side
   of the diagonal, and a lane of zeros would meet an infinity.  */
enum data { ordinary, rising, falling };

static T
value_of (enum data kind, int m, int i, int j)
{
  static unsigned seed;
  seed = seed * 1664525 + 1013904223;
  if (!IS_REAL)
    return seed >> 30 ? 0 : (seed >> 20) % 3 - 1.0;
  int place = kind == rising ? i + j : SIDE - i - j;
  int top = sizeof (T) == sizeof (float) ? FLT_MAX_EXP : DBL_MAX_EXP;
  if (kind != ordinary && m < 2 && (j == 0 || (m == 1 && i == 0)))
    return ldexp (1, m == 0 ? top - 1 - place : place);
  if (kind != ordinary && m == 0 && j == 2 && i % 5 == 0)
    return (T) HUGE_VAL;
  return (T) (1 + (seed >> 8)) / (1 << 24) / SIDE;
}

static void
fill (enum data kind)
{
  static const float narrow = __builtin_nansf ("");
  static const double wide = __builtin_nans ("");
  FOR (m, 0, MATRICES) FOR (i, 0, SIDE) FOR (j, 0, SIDE)
    if (is_touched[m][i][j])
      want[m][i][j] = value_of (kind, m, i, j);
    else
      memcpy (&want[m][i][j], sizeof (T) == sizeof wide ? (void *) &wide : &narrow, sizeof (T));
}

/* The first touched column of a row, or if IS_RIGHT the one after the last.
   -1 if there is none.  */
static int
edge_of (int m, int i, int is_right)
{
  int edge = -1;
  FOR (j, 0, SIDE)
    if (is_touched[m][i][j] && (is_right || edge < 0))
      edge = j + is_right;
  return edge;
}

struct fenced
{
  char *pages;
  long bytes;
  T *origin;
  int pitch;
};

/* Makes TO a copy of matrix M.  */
static void
fence (struct fenced *to, int m, int is_right)
{
  const long page = sysconf (_SC_PAGESIZE);
  to->bytes = 2 * page * (SIDE + 2);
  if (!to->pages)
    to->pages = mmap (0, to->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (to->pages == MAP_FAILED)
    abort ();
  int row = 0;
  while (row < SIDE - 2 && edge_of (m, row, is_right) < 0)
    row++;
  int edge = edge_of (m, row, is_right), next = edge_of (m, row + 1, is_right);
  int slope = next >= 0 && abs (next - edge) <= 2 ? next - edge : 0;
  to->pitch = 2 * page / sizeof (T) - slope;
  to->origin = (T *) (to->pages + 2 * page) + slope * row - edge;
  FOR (i, 0, SIDE)
    memcpy (to->origin + i * to->pitch, want[m][i], sizeof want[m][i]);

  mprotect (to->pages, to->bytes, PROT_NONE);
  FOR (i, 0, SIDE)
    if (edge_of (m, i, 0) >= 0)
      {
        T *cells = to->origin + i * to->pitch;
        long first = ((char *) (cells + edge_of (m, i, 0)) - to->pages) & -page;
        mprotect (to->pages + first, (char *) (cells + edge_of (m, i, 1)) - to->pages - first,
                  PROT_READ | PROT_WRITE);
      }
}

/* Which NaN an operation gives depends on the order of its operands.  */
static int
is_as_wanted (struct fenced *got, int m)
{
  mprotect (got->pages, got->bytes, PROT_READ | PROT_WRITE);
  FOR (i, 0, SIDE) FOR (j, 0, SIDE)
    {
      T *x = got->origin + i * got->pitch + j, *y = &want[m][i][j];
      if (memcmp (x, y, sizeof (T)) && !(is_touched[m][i][j] && *x != *x && *y != *y))
        return 0;
    }
  return 1;
}

static int
agrees (nest *ours, nest *plain, int n, int l, enum data kind, int is_right)
{
  static struct fenced got[MATRICES];
  fill (kind);
  FOR (m, 0, MATRICES)
    fence (&got[m], m, is_right);
  feclearexcept (FE_ALL_EXCEPT);
  plain (n, l, 1, 1, 1, 0, 0, 0);
  int flags = fetestexcept (FE_ALL_EXCEPT);
  feclearexcept (FE_ALL_EXCEPT);
  ours (n, l, got[0].pitch, got[1].pitch, got[2].pitch,
        (void *) got[0].origin, (void *) got[1].origin, (void *) got[2].origin);
  int is_same = fetestexcept (FE_ALL_EXCEPT) == flags;
  FOR (m, 0, MATRICES)
    is_same &= is_as_wanted (&got[m], m);
  return is_same;
}

static void
compare (nest *ours, nest *plain, const char *name)
{
  FOR (n, 1, LARGEST + 1)
    {
      int l = 1 + n * 7 % 19;
      memset (is_touched, 0, sizeof is_touched);
      memset (want, 0, sizeof want);
      plain (n, l, 1, 1, 1, 0, 0, 0);
      FOR (turn, 0, IS_REAL ? 4 : 2)
        if (!agrees (ours, plain, n, l, turn < 2 ? ordinary : turn - 1, (n + turn) % 2))
          {
            printf ("%s differs at %d, %d in turn %d\n", name, n, l, turn);
            exit (1);
          }
    }
}

#define COMPARE(name) compare (name, name##_plain, #name)
