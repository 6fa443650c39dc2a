/* A function called from a repeated sequence must find the stack aligned as the ABI promises.  */
/* { dg-each-options "-Oz" "-Os -fPIC -fno-plt" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline-machine } } */

volatile unsigned total, tag;

__attribute__((noipa)) void inspect(volatile char *p)
{
  if ((__UINTPTR_TYPE__) p % 16 != 0)
    __builtin_abort();
}

__attribute__((noipa)) unsigned probe(unsigned a, unsigned b)
{
  volatile char slot[16] __attribute__((aligned(16)));
  inspect(slot);
  total += a;
  return a + b;
}

/* The calls are in the middle, and nothing here names the stack pointer. */
#define CALLER(name, id) \
  __attribute__((noipa)) unsigned name(unsigned x) \
  { \
    tag = id; \
    x = probe(x, 1000); \
    x = probe(x, 20000); \
    x = probe(x, 300000); \
    x = probe(x, 4000000); \
    total += x; \
    tag = id + 1; \
    return x + id; \
  }

CALLER(caller0, 0) CALLER(caller1, 1) CALLER(caller2, 2) CALLER(caller3, 3) CALLER(caller4, 4)

int main(void)
{
  static unsigned (*const caller[])(unsigned) = { caller0, caller1, caller2, caller3, caller4 };
  for (unsigned id = 0; id < 5; id++) {
    total = 0;
    if (caller[id](7) != 4321007 + id || total != 5 * 7 + 1000 + 21000 + 321000 + 4321000)
      __builtin_abort();
  }
  return 0;
}
