/* Compiled twice, as PART 1 and 2.  */

#include "check.h"

#define APART __attribute__ ((noinline, noclone))
int other (int), moved (int), loaded (int), opaque (int), through (int);
extern volatile int v[12];

#if PART == 1
volatile int v[12];

APART int other (int x) { v[0] += x; return v[0]; }
/* Only these two leave the flags of their results on every path.  */
APART int moved (int x) { int result = other (x) & 1; other (3); return result; }
APART int through (int x) { v[2] = x; return moved (x + 1); }
APART int loaded (int x) { if (x & 1) return 0; v[1] = x + 1; return v[3]; }
__attribute__ ((noipa)) int opaque (int x) { return x & 2; }
#else
#define BUSY(x)                                                               \
  int a = other (x), b = other (a), c = other (b), d = other (c);             \
  v[4] = other (d), v[5] = a, v[6] = b, v[7] = c, v[8] = d, v[9] = x

static APART void spared (int x) { BUSY (x); }
static APART void relied_on (int x) { BUSY (x); v[3] = 0; }
static APART void passes_on (int x) { BUSY (x); v[3] ^= 1; }
static APART void pointed_to (int x) { BUSY (x); v[10]++; }
/* Assembly might make up its name.  */
static APART __attribute__ ((used)) void marked (int x) { BUSY (x); v[10] += 3; }
void (*volatile pointer) (int) = pointed_to;

/* It saves too little to make up for its callee.  */
static APART void small (int x) { passes_on (x); v[11]++; }

APART int
large (int x)
{
  {
    BUSY (x);
  }
  spared (v[4]);
  pointed_to (v[5]);
  marked (v[6]);
  int a = other (1), b = other (2), c = other (3), d = other (4), e = other (5);
  relied_on (a);
  small (b);
  pointer (c);
  return a * b + c * d + e * other (a ^ e);
}

#define TESTER(f, k) APART int test_##f (int x) { if (f (k + x)) other (k); return k; }
TESTER (moved, 10) TESTER (through, 11) TESTER (loaded, 12) TESTER (opaque, 13)

int
main (void)
{
  unsigned sum = 0;
  for (int i = 0; i < 12; i++)
    sum = sum * 31 + large (i) + test_moved (i) + test_through (i) + test_loaded (i)
          + test_opaque (i);
  return report (sum);
}
#endif
