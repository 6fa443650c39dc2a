/* A nest takes at most 2 KiB more stack than without the plugin, the first time
   that it runs too, when a call through the PLT would take more.  */
/* { dg-options "-O3 -ffp-contract=off -pthread" } */
/* { dg-require-hosted "" } */

#include <pthread.h>

#define T float
#include "compare.h"

NEST (product, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l) c[i][j] += a[i][k] * b[k][j];)

NEST (expanded, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m)
    {
      T sum = 0, gap = 0;
      FOR (k, 0, l) sum += a[i][k] * b[k][j], gap += a[i][k] - b[k][j];
      c[i][j] += sum * gap;
    })

enum { side = 101, paint = 0x5a };
static T cells[3][side * side];
static char stack[1 << 18] __attribute__ ((aligned (4096)));

/* Goes deeper than starting a thread does, so that the nest leaves the lowest
   mark.  */
static void *
run (void *which)
{
  volatile char room[1 << 14];
  room[0] = 0;
  ((nest *) which) (side, side, side, cells[0], cells[1], cells[2]);
  return (void *) (long) room[0];
}

static long
depth_of (nest *which)
{
  pthread_attr_t attributes;
  pthread_t thread;
  memset (stack, paint, sizeof stack);
  if (pthread_attr_init (&attributes)
      || pthread_attr_setstack (&attributes, stack, sizeof stack)
      || pthread_create (&thread, &attributes, run, which)
      || pthread_join (thread, 0))
    abort ();
  long untouched = 0;
  while (stack[untouched] == paint)
    untouched++;
  return sizeof stack - untouched;
}

int
main (void)
{
  return depth_of (product) > depth_of (product_plain) + 2048
         || depth_of (expanded) > depth_of (expanded_plain) + 2048;
}

/* { dg-final { scan-remark-times ", packing" 2 } } */
/* { dg-final { scan-remark "scalar expansion" } } */
