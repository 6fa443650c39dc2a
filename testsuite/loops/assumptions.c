/* A branch to __builtin_unreachable is no way out of a loop.  */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

struct vector { int *start, *finish; };

static inline unsigned long
size (const struct vector *v)
{
  long count = v->finish - v->start;
  if (count < 0)
    __builtin_unreachable ();
  return count;
}

__attribute__ ((noipa)) void
add_to_columns (long (*grid)[64], const struct vector *across, const struct vector *down)
{
  for (unsigned long i = 0; i < size (across); i++)
    for (unsigned long j = 0; j < size (down); j++)
      grid[j][i] += across->start[i] * down->start[j];
}

int
main (void)
{
  static int terms[50];
  static long grid[64][64];
  for (int i = 0; i < 50; i++)
    terms[i] = i;
  add_to_columns (grid, &(struct vector){ terms, terms + 50 }, &(struct vector){ terms, terms + 40 });
  for (int j = 0; j < 64; j++)
    for (int i = 0; i < 64; i++)
      if (grid[j][i] != (i < 50 && j < 40 ? i * j : 0))
        return 1;
  return 0;
}

/* { dg-final { fired loops } } */
/* { dg-final { same-code-with-debug } } */
