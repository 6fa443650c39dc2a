/* The tests that keep GCC from warning about a library call stay in its sight.  */
/* { dg-do compile } */
/* { dg-options "-Os -Wall -Wformat-overflow=2" } */
/* { dg-peepx stress } */

#include "check.h"

volatile int v[8];
char digits[3];
#define FUNCTION(k) \
  int print##k(unsigned n) { \
    v[1] = v[2] + k; v[3] ^= v[4]; \
    if (n > 99) return -1; \
    __builtin_sprintf(digits, k % 2 ? "%u" : "%x", n); \
    return k % 2 ? v[k] / (k + 2) : v[k] << k; }
EIGHT(FUNCTION)

/* { dg-final { fired outline-early } } */
