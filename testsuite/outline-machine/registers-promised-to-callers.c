/* A caller that knows which registers a local function leaves alone keeps values in them across the call.
   Sharing that function's code must not touch one register more, be it for a return address or for a constant.  */
/* { dg-each-options "-Oz -fipa-ra" "-Os -fipa-ra -fPIC" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline-machine } } */

volatile unsigned long source[28], sink[28];
volatile unsigned tag;

/* Not noipa, which would hide the register usage from the caller. */
#define SMALL(name, id) \
  static __attribute__((noinline, noclone)) unsigned name(unsigned x) \
  { \
    tag = id; \
    x = x * 0x9e3779b1u + 0x1234567; x = (x << 5 | x >> 27) * 0x85ebca6bu; \
    x ^= 0x5bd1e990u + id; \
    x = (x << 9 | x >> 23) * 0xc2b2ae35u + 0x7654321; x = (x << 3 | x >> 29) * 0x27d4eb2fu; \
    tag = x; \
    return x + id; \
  }

SMALL(small0, 0) SMALL(small1, 1) SMALL(small2, 2) SMALL(small3, 3) SMALL(small4, 4)

#define EACH(m) m(0) m(1) m(2) m(3) m(4) m(5) m(6) m(7) m(8) m(9) m(10) m(11) m(12) m(13) \
  m(14) m(15) m(16) m(17) m(18) m(19) m(20) m(21) m(22) m(23) m(24) m(25) m(26) m(27)
#define LOAD(n) unsigned long v##n = source[n];
#define STORE(n) sink[n] = v##n;

__attribute__((noipa)) unsigned crowded(unsigned x)
{
  EACH(LOAD)
  x = small4(small3(small2(small1(small0(x)))));
  EACH(STORE)
  return x;
}

__attribute__((noipa)) static unsigned rotate(unsigned x, unsigned n) { return x << n | x >> (32 - n); }

int main(void)
{
  unsigned want = 12345;
  for (unsigned id = 0; id < 5; id++) {
    want = rotate(want * 0x9e3779b1u + 0x1234567, 5) * 0x85ebca6bu ^ (0x5bd1e990u + id);
    want = rotate(rotate(want, 9) * 0xc2b2ae35u + 0x7654321, 3) * 0x27d4eb2fu + id;
  }
  for (unsigned n = 0; n < 28; n++)
    source[n] = 0x01010101ul * (n + 1);
  if (crowded(12345) != want)
    __builtin_abort();
  for (unsigned n = 0; n < 28; n++)
    if (sink[n] != source[n])
      __builtin_abort();
  return 0;
}
