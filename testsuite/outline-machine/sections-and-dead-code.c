/* Code that is placed in a named section must run from that section. Unused functions must still be dropped by the
   linker though live ones repeat their code: here they name a symbol that does not exist.  */
/* { dg-each-options "-Oz -ffunction-sections -Wl,--gc-sections" "-Os -fPIC -ffunction-sections -fdata-sections -Wl,--gc-sections" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline-machine } } */

typedef __UINTPTR_TYPE__ address;
extern const char __start_fast_code[], __stop_fast_code[];
extern unsigned defined_nowhere(unsigned);
volatile unsigned inside, tag;

__attribute__((noipa)) unsigned step(unsigned x, unsigned by)
{
  address from = (address) __builtin_extract_return_addr(__builtin_return_address(0));
  inside += from >= (address) __start_fast_code && from < (address) __stop_fast_code;
  return x + by;
}

#define STEPS(x) x = step(x, 1000); x = step(x, 20000); x = step(x, 300000); x = step(x, 4000000); tag = x;

#define LIVE(name, where, id) \
  __attribute__((noipa)) where unsigned name(unsigned x) { x += id; STEPS(x) return x * 3; }

/* These end as the live ones do, and also share with one another a sequence that nothing live needs. */
#define DEAD(name, id) \
  __attribute__((noipa)) unsigned name(unsigned x) \
  { \
    tag = id; \
    x = defined_nowhere(defined_nowhere(defined_nowhere(x * 70001) * 70003) * 70009) + id; \
    STEPS(x) \
    return x * 3; \
  }

#define FAST __attribute__((section("fast_code")))

DEAD(dead0, 10) DEAD(dead1, 11)
LIVE(plain0, , 1) LIVE(fast0, FAST, 2) LIVE(plain1, , 3) LIVE(fast1, FAST, 4)
LIVE(plain2, , 5) LIVE(fast2, FAST, 6) LIVE(plain3, , 7) LIVE(fast3, FAST, 8)
DEAD(dead2, 12) DEAD(dead3, 13)

int main(void)
{
  static unsigned (*const f[])(unsigned) = { plain0, fast0, plain1, fast1, plain2, fast2, plain3, fast3 };
  for (unsigned id = 1; id <= 8; id++) {
    inside = 0;
    if (f[id - 1](50) != (4321050 + id) * 3 || inside != (id % 2 ? 0 : 4))
      __builtin_abort();
  }
  return 0;
}
