/* Calls that differ only in a message share the rest of their arguments.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"


struct stream { int written; } out, *volatile errors = &out;
NOIPA void report(struct stream *to, const char *file, long level, const char *format, ...)
{
  to->written += file[0] + level + format[0];
}
#define STEP(n) NOIPA int step##n(int x) { report(errors, "file.c", 100000, #n " failed"); return x * (n + 3); }
EIGHT(STEP)

int main(void)
{
#define RUN(n) out.written = 0; CHECK(step##n(2) == 2 * (n + 3) && out.written == 'f' + 100000 + '0' + n);
  EIGHT(RUN)
}

/* { dg-final { fired outline } } */
/* { dg-final { smaller-than-plain } } */
/* { dg-final { same-code-with-debug } } */
