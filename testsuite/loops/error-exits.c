/* A nest is taken though it tests for errors, if the check can tell that none
   will occur.  If one will, the original nest runs up to it.  */
/* { dg-options "-O3 -ffp-contract=off -fsanitize-coverage=trace-pc" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#define CELL float
#define CELLS 1700
#define TRACED
#include "twice.h"
#include <setjmp.h>

static jmp_buf caught;
static int last_error, reports;
int checks_ranges = 1;

__attribute__ ((noreturn)) UNTRACED static void
fail (int code)
{
  last_error = code;
  longjmp (caught, 1);
}

UNTRACED static void
complain (const char *message, int code)
{
  reports += code + *message;
}

TWICE (asserts, (int n, int room, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        if (i + j >= room)
          fail (100 * i + j);
        c[i * n + j] += a[i * n + j];
      })

TWICE (flat_index, (int n, int room, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        if (i * n + j >= room)
          fail (3);
        if (i * n + j + room < n * n)
          fail (4);
        c[i * n + j] += a[i * n + j];
      })

/* The sum is used both after the nest and on the way out of it.  */
TWICE (jumps_out, (int n, int room, CELL *c, CELL *a),
  int sum = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        if (i >= room)
          {
            c[1] = sum + j;
            return;
          }
        c[i * n + j] += a[i * n + j];
        sum += i;
      }
  c[0] = sum;)

struct matrix
{
  size_t rows, columns;
  CELL *cells;
};

static inline __attribute__ ((always_inline)) CELL
get (const struct matrix *m, size_t i, size_t j)
{
  if (checks_ranges)
    {
      if (i >= m->rows)
        return complain ("row", i), 0;
      if (j >= m->columns)
        return complain ("column", j), 0;
    }
  return m->cells[i * m->columns + j];
}

TWICE (carries_on, (int n, const struct matrix *m, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      c[i * n + j] += get (m, i, j);)

/* The check must not load the bound before it has tested the pointer.  */
TWICE (guards_bound, (int n, const struct matrix *m, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    {
      if (!m)
        fail (1);
      for (int i = 0; i < (int) m->rows; i++)
        c[i * n + j] += a[i * n + j];
    })

/* Nor where the source would fail a trip before it first loads it.  */
TWICE (fails_sooner, (int n, const struct matrix *m, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    {
      if (j > 0)
        for (int i = 0; i < (int) m->rows; i++)
          c[i * n + j] += a[i * n + j];
      if (!m)
        fail (2);
    })

TWICE (tests_data, (int n, int room, CELL *c, CELL *a),
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        if (a[i * n + j] > 285)
          fail (100 * i + j);
        c[i * n + j] += a[i * n + j];
      })

#define OUTCOME(call) \
  (last_error = reports = 0, setjmp (caught) ? (void) 0 : (call), \
   last_error + reports)

#define SAME_OUTCOME(f, ...) \
  do \
    { \
      static int outcome; \
      refill (); \
      outcome = OUTCOME (f (__VA_ARGS__, got, input)); \
      if (outcome != OUTCOME (f##_ref (__VA_ARGS__, want, input)) \
          || memcmp (got, want, sizeof got)) \
        abort (); \
    } \
  while (0)

__attribute__ ((optimize ("O0"))) UNTRACED int
main (void)
{
  for (int n = 0; n <= 40; n += n < 2 ? 1 : 19)
    for (int room = 0; room <= 80; room += 20)
      {
        const struct matrix m = { room / 2, room / 2, input };
        const struct matrix column = { n, 1, input };
        SAME_OUTCOME (asserts, n, room);
        SAME_OUTCOME (flat_index, n, n * n + room / 20 - 2);
        SAME_OUTCOME (jumps_out, n, room);
        SAME_OUTCOME (carries_on, n, &m);
        SAME_OUTCOME (guards_bound, n, room ? &column : NULL);
        SAME_OUTCOME (fails_sooner, n, room ? &column : NULL);
        SAME_OUTCOME (tests_data, n, room);
      }
  const struct matrix whole = { 40, 40, input };
  TAKES_NEW_CODE (asserts, 40, 79);
  TAKES_NEW_CODE (flat_index, 40, 1600);
  TAKES_NEW_CODE (jumps_out, 40, 40);
  TAKES_NEW_CODE (carries_on, 40, &whole);
  TAKES_NEW_CODE (guards_bound, 40, &whole);
  return 0;
}

/* { dg-final { scan-remark-times "more than one exit" 1 } } */
/* { dg-final { same-code-with-debug } } */
