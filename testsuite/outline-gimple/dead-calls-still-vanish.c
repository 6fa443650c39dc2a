/* A call under a condition that constants decide must not reach the linker,
   even in a long run of like blocks.  */
/* { dg-options "-Oz" } */

void defined_nowhere(int);
volatile int cell[8], trace;

#define BLOCK(k) \
  { int n = k % 4; if (n + 1 > 4) defined_nowhere(n); cell[k % 8] = trace * k; trace += k; trace ^= 5; }
#define TEN(k) BLOCK(k##0) BLOCK(k##1) BLOCK(k##2) BLOCK(k##3) BLOCK(k##4) \
  BLOCK(k##5) BLOCK(k##6) BLOCK(k##7) BLOCK(k##8) BLOCK(k##9)

#define OPTION(k) if (mode == k) { defined_nowhere(k * 7); cell[k % 8] = k; }
#define OPTIONS(k) OPTION(k##0) OPTION(k##1) OPTION(k##2) OPTION(k##3) OPTION(k##4) \
  OPTION(k##5) OPTION(k##6) OPTION(k##7) OPTION(k##8) OPTION(k##9)

static void configure(int mode) { OPTIONS(1) OPTIONS(2) OPTIONS(3) OPTIONS(4) }

int main(void)
{
  configure(0);
  TEN(1) TEN(2) TEN(3) TEN(4)
  return trace == 0;
}

/* { dg-final { fired outline } } */
