/* The many ways to make two buffers take turns.  */
/* { dg-options "-O3 -ffp-contract=off -fchecking=2" } */
/* { dg-peepx stress loops-largest-tile=7 } */

#define CELL double
#define CELLS 400
#include "twice.h"

#define STEPS for (int t = 0; t < steps; t++)
#define SWEEP(to, from) \
  for (int i = 1; i < n - 1; i++) \
    (to)[i] = 0.4 * ((from)[i - 1] + (from)[i + 1]);
#define SWAP(a, b) { __typeof__ (a) old = a; a = b, b = old; }
#define KERNEL(name, ...) \
  TWICE (name, (int steps, int n, CELL u[2][100], CELL *in), __VA_ARGS__)

KERNEL (subtracted, int now = 0;
  STEPS { SWEEP (u[1 - now], u[now]) now = 1 - now; }
  u[now][0] = 7;)
KERNEL (flipped, unsigned now = 1; STEPS { now ^= 1; SWEEP (u[now], u[now ^ 1]) })
KERNEL (negated, int now = 0; STEPS { SWEEP (u[!now], u[now]) now = !now; })
KERNEL (numbered, int a = 1, b = 0; STEPS { SWEEP (u[a], u[b]) SWAP (a, b) })
KERNEL (halves, CELL *a = u[1], *b = u[0]; STEPS { SWEEP (a, b) SWAP (a, b) })
KERNEL (chosen, CELL *a = u[0], *b = a + n;
  STEPS { CELL *to = t % 2 ? a : b, *from = t % 2 ? b : a; SWEEP (to, from) })
KERNEL (complex, _Complex CELL *a = (void *) u, *b = a + n;
  STEPS { SWEEP (a, b) SWAP (a, b) })

struct grid { CELL *cells, *end; };

TWICE (in_memory, (int steps, int n, struct grid *a, struct grid *b),
  STEPS
    {
      SWEEP (a->cells, b->cells)
      SWAP (a->cells, b->cells) SWAP (a->end, b->end)
    })

TWICE (swapped_first, (int steps, int n, struct grid *a, struct grid *b),
  STEPS { SWAP (a->cells, b->cells) SWEEP (a->cells, b->cells) })

/* These are no swaps.  */
KERNEL (in_three, int now = 0;
  STEPS { SWEEP (u[3], u[now]) now = (now + 1) % 3; })
TWICE (overwritten, (int steps, int n, struct grid *a, struct grid *b),
  STEPS
    {
      SWEEP (a->cells, b->cells)
      SWAP (a->cells, b->cells)
      if (t == 3)
        a->cells = a->end;
    })

typedef void on_grids (int, int, struct grid *, struct grid *);

static void
run (on_grids *kernel, int steps, int second, int is_same, CELL *all)
{
  struct grid a = { all, all + 90 }, b = { all + second, all + second + 90 };
  kernel (steps, 90, &a, is_same ? &a : &b);
  a.cells[0] = 1, b.cells[1] = 2, a.end[0] = 3;
}

static void
compare (on_grids *ours, on_grids *plain, int steps)
{
  for (int second = 0; second < 200; second += 45)
    for (int is_same = 0; is_same < 2; is_same++)
      {
        refill ();
        run (ours, steps, second, is_same, got);
        run (plain, steps, second, is_same, want);
        if (memcmp (got, want, sizeof got))
          abort ();
      }
}

int
main (void)
{
  for (int steps = 0; steps < 20; steps += 3)
    {
      BOTH (subtracted, steps, 90), BOTH (flipped, steps, 90);
      BOTH (negated, steps, 90), BOTH (numbered, steps, 90);
      BOTH (halves, steps, 90), BOTH (halves, steps, 150);
      BOTH (chosen, steps, 90), BOTH (complex, steps, 90);
      BOTH (in_three, steps, 90);
      compare (in_memory, in_memory_ref, steps);
      compare (swapped_first, swapped_first_ref, steps);
      compare (overwritten, overwritten_ref, steps);
    }
  return 0;
}

/* { dg-final { scan-remark-times "time tiles" 9 } } */
/* { dg-final { same-code-with-debug } } */
