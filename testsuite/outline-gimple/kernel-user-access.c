/* Linux's objtool allows no call while user memory is open, and no data in text.  */
/* { dg-do compile } */
/* { dg-options "-Os -mcmodel=kernel -fno-pie" } */
/* { dg-require-backend i386 } */
/* { dg-peepx stress disable=outline-machine } */

#include "check.h"

#define WORK(k) to[1] = to[2] + k; to[3] ^= to[4] * (k + 9); to[5] -= k;
#define FUNCTION(k) \
  void put##k(volatile int *to) { __asm__ volatile ("stac" ::: "memory"); WORK(k) __asm__ volatile ("clac" ::: "memory"); } \
  void set##k(volatile int *to) { WORK(k) }
EIGHT(FUNCTION)

/* { dg-final { fired outline } } */
/* { dg-final { scan-remark-not {in a table} } } */
/* { dg-final { scan-remark-times {outline-late: .*accesses user memory} 8 } } */
