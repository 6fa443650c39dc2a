/* The length of an SVE vector is a constant to GCC, but has no one value.  */
/* { dg-options "-Os -march=armv8.2-a+sve" } */
/* { dg-peepx stress } */
/* { dg-require-backend aarch64 } */

#include "check.h"
#include <arm_sve.h>

volatile long v[8];
#define FUNCTION(name, length) \
  NOIPA void name(long x) { v[1] = v[2] + x; v[3] = v[4] * x; v[0] = x + length; v[5] = v[6] ^ x; v[7] = v[0] - x; }
FUNCTION(bytes, svcntb()) FUNCTION(words, svcntw()) FUNCTION(doubles, svcntd())

int main(void) {
  bytes(1); CHECK(v[7] == svcntb());
  words(1); CHECK(v[7] == svcntw());
  doubles(1); CHECK(v[7] == svcntd());
}

/* { dg-final { fired outline-late } } */
