/* A threaded interpreter runs for ever in one frame.  Its handlers share code,
   but not in a way that turns their sibling calls into real ones.  */
/* { dg-each-options "-Oz" "-Os" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include "check.h"

struct vm { long left; unsigned long r[16]; char *deepest; };
typedef long handler(struct vm *);
extern handler *const handlers[];
volatile long sink = 1;

NOIPA void measure(struct vm *v) {
  char *here = __builtin_frame_address(0);
  if (!v->deepest || here < v->deepest)
    v->deepest = here;
}

#define STEP(d, s) v->r[d] = (v->r[d] ^ v->r[s]) * 5 + (v->r[s] >> 3); v->r[s] += v->r[d] >> 7;

/* A body for all of these would take arguments on the stack.  */
#define WIDE(name, a, b, c, d, e, f, g, h, i, j) \
  long name(struct vm *v) { \
    STEP(a, b) STEP(c, d) STEP(e, f) STEP(g, h) STEP(i, j) \
    if (--v->left <= 0) return 0; \
    return handlers[v->left & 7](v); }
WIDE(w0, 0, 1, 2, 3, 4, 5, 9, 7, 15, 8) WIDE(w1, 7, 3, 9, 1, 12, 6, 2, 13, 0, 4)
WIDE(w2, 2, 11, 5, 14, 8, 0, 1, 3, 6, 12) WIDE(w3, 13, 4, 1, 10, 6, 15, 11, 0, 2, 9)

/* One for these would have two exits.  */
#define FORKED(name, k, otherwise) \
  long name(struct vm *v) { \
    measure(v); v->r[0] += k; v->r[1] ^= v->r[0]; v->r[2] += v->r[1] >> 3; v->r[3] -= v->r[2] * 5; \
    if (__builtin_expect(--v->left > 0, 1)) return handlers[v->left & 7](v); \
    otherwise; }
FORKED(f0, 1, sink = 1; return v->r[1]) FORKED(f1, 2, return v->r[2] * sink)
FORKED(f2, 3, return v->r[3] / (sink + 9)) FORKED(f3, 4, sink ^= v->r[1]; sink++; return 3)

handler *const handlers[] = { w0, f0, w1, f1, w2, f2, w3, f3 };

int main(void) {
  static struct vm brief = { 16 }, lengthy = { 1600 };
  w0(&brief);
  w0(&lengthy);
  CHECK(brief.deepest - lengthy.deepest < 256);
}

/* { dg-final { fired outline } } */
