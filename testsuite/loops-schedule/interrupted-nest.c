/* A signal handler can run a nest in the middle of another, and can leave by
   longjmp so often that no buffers are left.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-hosted "" } */

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#define T double
#include "compare.h"

NEST (product, MATRICES (l, m, m);
  FOR (i, 0, n) FOR (j, 0, m) FOR (k, 0, l) c[i][j] += a[i][k] * b[k][j];)

enum { side = 32, bytes = side * side * sizeof (T) };
static T a[side * side], b[side * side], want[side * side], *got;
static sigjmp_buf escape;
static volatile int leaves, interruptions;

static void
on_fault (int number)
{
  interruptions++;
  if (leaves)
    siglongjmp (escape, 1);
  COMPARE_AT (product, 30, 33, 31);
  mprotect (got, bytes, PROT_READ | PROT_WRITE);
}

/* The first store faults, when the operands have been packed.  */
static void
interrupted_product (void)
{
  mprotect (got, bytes, PROT_READ);
  if (!sigsetjmp (escape, 1))
    product (side, side, side, a, b, got);
}

int
main (void)
{
  FOR (i, 0, side * side) a[i] = i % 7, b[i] = i % 5;
  got = mmap (0, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal (SIGSEGV, on_fault);
  interrupted_product ();
  product_plain (side, side, side, a, b, want);
  if (interruptions != 1 || memcmp (got, want, bytes))
    return 1;

  /* Each round loses a slot, so teams find fewer and fewer.  */
  leaves = 1;
  FOR (round, 0, 40)
    {
      interrupted_product ();
      if (round == 14 || round == 30 || round == 39)
        COMPARE_AT (product, 83, 90, 81);
    }
  return interruptions != 41;
}

/* { dg-final { scan-remark ", packing" } } */
