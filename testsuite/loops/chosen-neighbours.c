/* A neighbour that is picked by a test of a counter, by a remainder or by data.
   The array ends at guard pages, so no cell beyond those of the source is
   read.  */
/* { dg-options "-O3 -ffp-contract=off -fsanitize-coverage=trace-pc" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#define TRACED
#define CELL float
#define CELLS 1100
#include "twice.h"
#include <sys/mman.h>
#include <unistd.h>

TWICE (walls, (int nx, int ny, CELL *out, CELL *in),
  for (int z = 0; z < 3; z++)
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++)
        {
          int at = (z * ny + y) * nx + x;
          int west = x ? at - 1 : at + nx - 1, east = at + (x < nx - 1);
          int north = y ? at - nx : at, south = y < ny - 1 ? at + nx : at;
          int below = z ? at - nx * ny : at, above = z < 2 ? at + nx * ny : at;
          out[at] = in[west] + in[east] + in[north] - in[south] + in[below]
                    - in[above];
        })

TWICE (ring, (size_t n, size_t shift, CELL *out, CELL *in),
  for (size_t i = 0; i < n; i++)
    out[i] = in[(i + shift) % n] - in[(i + n - 1) % n];)

TWICE (padded, (int n, int k, CELL *out, CELL *in),
  for (int r = 0; r < k * k; r++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        {
          int row = y + r / k - 1, column = x + r % k - 1;
          int is_inside = row >= 0 && row < n && column >= 0 && column < n;
          out[(r * n + y) * n + x] = 1 + (is_inside ? in[row * n + column] : 0);
        })

/* Where the flow is inward at both ends, in[-1] and in[n + 1] are not read.  */
TWICE (upwind, (int n, const CELL *flow, CELL *out, CELL *in),
  for (int i = 1; i <= n; i++)
    {
      int further, from, to;
      if (flow[i] > 140)
        further = i - 2, from = i - 1, to = i;
      else
        further = i + 1, from = i, to = i - 1;
      out[i] = in[to] - 2 * in[from] + in[further];
    })

UNTRACED int
main (void)
{
  const long page = sysconf (_SC_PAGESIZE);
  char *pages = mmap (0, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect (pages + page, page, PROT_READ | PROT_WRITE))
    abort ();
  CELL *first = (CELL *) (pages + page), *end = (CELL *) (pages + 2 * page);
  static CELL flow[CELLS];
  for (int n = 0; n < 12; n++)
    {
      for (int m = 0; m < 4; m++)
        BOTH (walls, n, m), BOTH (ring, 3 * n, m * m), BOTH (padded, n, m);
      const int length = 3 * n + 2;
      for (int i = 0; i <= length; i++)
        flow[i] = i == 1 ? 0 : i == length ? 200 : next () % 280;
      BOTH (upwind, length, flow);
      upwind (length, flow, got, first);
      upwind (length, flow, got, end - length - 1);
      padded (n, 3, got, first), padded (n, 3, got, end - n * n);
    }
  TAKES_NEW_CODE (walls, 11, 9), TAKES_NEW_CODE (ring, 30, 1);
  TAKES_NEW_CODE (padded, 11, 3), TAKES_NEW_CODE (upwind, 35, flow);
  return 0;
}
