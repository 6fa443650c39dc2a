/* The address sanitizer still poisons a variable whose scope has ended, and
   cleans each frame when its function returns.  */
/* { dg-options "-Oz -fsanitize=address --param=asan-use-after-return=0" } */
/* { dg-peepx stress disable=outline-machine,rules } */
/* { dg-require-backend i386 } */

#include <sanitizer/asan_interface.h>
#include "check.h"

char *last;
NOIPA void note(char *where) { last = where; }

#define FUNCTION(k) \
  NOIPA unsigned scoped##k(unsigned x) \
  { \
    { char local[40 + 8 * k]; note(local); } \
    CHECK(__asan_address_is_poisoned(last)); \
    x = x * 0x9e3779b1u + 5; x ^= x >> 13; x *= 0x85ebca6bu; \
    return x + k; \
  }
EIGHT(FUNCTION)

#define CALL(k) CHECK(scoped##k(0) - k == 5 * 0x85ebca6bu && !__asan_address_is_poisoned(last));
int main(void) { EIGHT(CALL) }

/* { dg-final { fired outline-late } } */
