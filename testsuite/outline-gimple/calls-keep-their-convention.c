/* A call in a body passes its arguments where the copy did, whatever the
   attributes of the callee's type and the alignment of the argument's.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress disable=outline-machine } */

#include <stdarg.h>
#include "check.h"

#if defined __ARM_PCS_VFP
#define CONVENTION __attribute__((pcs("aapcs")))
#elif defined __x86_64__
#define CONVENTION __attribute__((ms_abi))
#else
#define CONVENTION
#endif

typedef double CONVENTION unusual(double);
NOIPA CONVENTION double increase(double x) { return x + 1; }

typedef struct { long a, b; } pair;
typedef pair aligned_pair __attribute__((aligned(2 * sizeof(long))));
struct wide { long a __attribute__((aligned(2 * sizeof(long)))), b; };
struct __attribute__((packed)) holder { char c; struct wide inner; };

volatile int v[8];
double real;
long sum;

#define TAKER(name, type) \
  NOIPA void name(int n, ...) { va_list all; va_start(all, n); sum += va_arg(all, type).a; va_end(all); }
TAKER(take_pair, aligned_pair)
TAKER(take_wide, struct wide)

#define FUNCTION(k) \
  NOIPA void call##k(unusual *f, aligned_pair *p, struct holder *h) \
  { \
    v[0] = 1; v[1] = k + 1; real = f(real); v[2] = v[3] + k + 1; \
    take_pair(k, *p); v[4] = k; take_wide(k, h->inner); v[7] = v[1] + v[2]; \
  }
EIGHT(FUNCTION)

aligned_pair two = { 2, 0 };
struct holder one = { 0, { 1, 0 } };
#define CALL(k) call##k(increase, &two, &one);
int main(void) { EIGHT(CALL) CHECK(real == 8 && sum == 24); }

/* { dg-final { fired outline } } */
