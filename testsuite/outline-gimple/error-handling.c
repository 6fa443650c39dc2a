/* An allocation and its check are one region with control flow.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"


struct node { int references, kind; struct node *self; } pool[8];
int used, last_size;
NOIPA struct node *allocate(int size) { last_size = size; return used < 8 ? &pool[used++] : 0; }
NOIPA __attribute__((noreturn)) void die(const char *what) { __builtin_exit(what[0] != '3'); }

#define MAKE(n) \
  NOIPA int make##n(int x) \
  { \
    struct node *p = allocate(16 + n); \
    if (!p) \
      die(#n); \
    p->references = 1, p->kind = 7000, p->self = p; \
    return x * (n + 2) / last_size; \
  }
EIGHT(MAKE)

int main(void)
{
#define RUN(n) CHECK(make##n(16 + n) == n + 2 && pool[n].self == &pool[n] && pool[n].kind == 7000);
  EIGHT(RUN)
  make3(1);
  return 1;
}

/* { dg-final { fired outline } } */
/* { dg-final { smaller-than-plain } } */
/* { dg-final { same-code-with-debug } } */
