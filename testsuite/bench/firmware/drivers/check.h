/* What the drivers share.  Each prints digests of its results, and fails if the
   program did not do its work.  */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                     \
  ((condition) ? (void) 0                                                      \
               : (printf ("line %d: %s\n", __LINE__, #condition), exit (1)))

static inline uint32_t
digest (uint32_t sum, const void *bytes, size_t count)
{
  for (size_t i = 0; i < count; i++)
    sum = (sum ^ ((const unsigned char *) bytes)[i]) * 16777619;
  return sum;
}

static inline void
show (const char *what, const void *bytes, size_t count)
{
  printf ("%s: %u bytes, %08lx\n", what, (unsigned) count,
          (unsigned long) digest (1, bytes, count));
}
