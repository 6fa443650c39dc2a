/* The result of a call is compared inside the body, which returns the outcome.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"


struct option { const char *name; } *volatile current;
volatile int seen;
NOIPA int compare(const char *a, const char *b, long limit) { return limit ? *a - *b : 1; }

#define IS(n, text) NOIPA int is##n(void) { seen = n; return compare(current->name, text, 70000) == 0; }
#define DEFINE(n) IS(n, #n)
EIGHT(DEFINE)

int main(void)
{
  struct option five = { "5" };
  current = &five;
#define RUN(n) CHECK(is##n() == (n == 5) && seen == n);
  EIGHT(RUN)
}

/* { dg-final { fired outline } } */
/* { dg-final { smaller-than-plain } } */
