/* A call of realloc is left out of a nest only if the check can rule it out.  */
/* { dg-options "-O3" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include "twice.h"

struct buffer { unsigned *cells; long room; };

#define GROW(size) b->cells = realloc (b->cells, (b->room = (size)) * sizeof (unsigned))
#define STEPS(first) \
  for (int t = 0; t < 5; t++) \
    { \
      first; \
      for (int j = 0; j < n; j++) \
        for (int i = 0; i < n; i++) \
          b->cells[i * n + j] = b->cells[i * n + j] * 3 + t; \
    }

TWICE (if_small, (int n, struct buffer *b), STEPS (if (b->room < 1000) GROW (1000)))
TWICE (on_data, (int n, struct buffer *b), STEPS (if (b->cells[t] % 2) GROW (2000 + t)))
TWICE (either_way, (int n, struct buffer *b),
  STEPS (if (b->room < 1000) GROW (b->room + 7); else (GROW (3000), b->cells[1]++)))

static void
compare (void (*f) (int, struct buffer *), void (*plain) (int, struct buffer *))
{
  for (long room = 900; room <= 1100; room += 200)
    {
      struct buffer got = { calloc (room, 4), room }, want = { calloc (room, 4), room };
      f (30, &got), plain (30, &want);
      if (got.room != want.room || memcmp (got.cells, want.cells, 900 * 4))
        abort ();
    }
}

int
main (void)
{
  compare (if_small, if_small_ref), compare (on_data, on_data_ref);
  compare (either_way, either_way_ref);
  return 0;
}

/* { dg-final { scan-remark-times "may be allocated anew" 1 } } */
/* { dg-final { scan-remark {:22:\d+: missed: [^\n]*realloc} } } */
/* { dg-final { same-code-with-debug } } */
