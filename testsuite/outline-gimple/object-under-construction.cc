/* While a base is constructed, virtual calls go to the base, although the
   caller knows the final type.  */
/* { dg-options "-Oz" } */

#include <new>

#include "check.h"

#define INLINE __attribute__((always_inline))
NOIPA void one(int) {}
NOIPA void two(int, int) {}
NOIPA void three(int, int, int) {}

struct base;
static void probe(base *);

struct base {
  INLINE base() { probe(this); }
  constexpr base(int) {}
  virtual int level() { return 1; }
};

struct derived : base {
  INLINE derived() {}
  constexpr derived(int) : base(0) {}
  int level() override { return 2; }
};

__attribute__((noinline)) static void probe(base *object) { CHECK(object->level() == 1); }

#define REBUILD(n) \
  __attribute__((noinline)) static void rebuild##n(derived *place) \
  { \
    one(1), one(2), two(3, 4), three(5, 6, 7); \
    new (place) derived; \
    two(8, 9), one(10), three(1, 2, 9), one(77), one(n); \
  }
#define SIXTEEN(m) EIGHT(m) m(8) m(9) m(10) m(11) m(12) m(13) m(14) m(15)
SIXTEEN(REBUILD)

int main()
{
  derived object(0);
#define RUN(n) rebuild##n(&object);
  SIXTEEN(RUN)
}

/* { dg-final { scan-remark {changes the dynamic type} } } */
