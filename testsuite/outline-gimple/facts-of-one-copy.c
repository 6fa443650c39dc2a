/* A body assumes nothing that holds of only one copy: not that a pointer is
   not null, aligned or without aliases, nor that a sum cannot wrap.  */
/* { dg-each-options "-Oz" "-Os -flto" } */
/* { dg-peepx stress disable=outline-machine,rules } */

#include "check.h"


volatile int tag;
struct __attribute__((packed)) loose { char pad; int a, b; };
NOIPA __attribute__((nonnull)) int strict(int *p) { return *p; }
NOIPA int lenient(int *p) { return p ? *p : 0; }

#define BODY(call, p, q, x) { call(p); tag = p ? 1 : 2; *q = 1; *r = 0; tag += *q; return x + 1 > x; }
NOIPA int promises(int *restrict p, int *restrict q, float *restrict r, int x) BODY(strict, p, q, x)
NOIPA int plain(int *p, int *q, int *r, int x) BODY(lenient, p, q, x)
NOIPA __attribute__((optimize("Os", "wrapv"))) int wraps(int *p, int *q, int *r, int x) BODY(lenient, p, q, x)

NOIPA void aligned(int *p, int x) { p[0] = x * 3; p[1] = x * 5; tag = 3; }
NOIPA void unaligned(struct loose *p, int x) { p->a = x * 3; p->b = x * 5; tag = 3; }

int main(void)
{
  static struct loose loose __attribute__((aligned(8)));
  int a = 5, pair[2];
  float f;
  CHECK(promises(&a, pair, &f, 1) && tag == 2);
  CHECK(plain(0, &a, &a, 1) && tag == 2);
  CHECK(!wraps(0, &a, &a, __INT_MAX__));
  aligned(pair, 1);
  unaligned(&loose, 2);
  CHECK(pair[1] == 5 && loose.a == 6 && loose.b == 10);
}

/* { dg-final { fired outline } } */
