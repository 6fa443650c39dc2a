/* An exception thrown from any call of a repeated sequence must run exactly the destructors that are due, and reach
   the handler of the function it was thrown in with that function's variables intact.  */
/* { dg-each-options "-Oz" "-Os -fPIC -ffunction-sections -Wl,--gc-sections" "-Oz -flto -g" } */
/* { dg-peepx stress disable=outline-machine,rules } */

static volatile unsigned countdown, trail, tag;

__attribute__((noipa)) unsigned step(unsigned x, unsigned by)
{
  const unsigned left = countdown;
  countdown = left - 1;
  if (left == 0)
    throw x;
  return x + by;
}

struct guard {
  unsigned digit;
  ~guard() { trail = trail * 10 + digit; }
};

#define STEPS(x) x = step(x, 1000); x = step(x, 20000); x = step(x, 300000);

#define CATCHER(name, id) \
  __attribute__((noipa)) unsigned name(unsigned x, unsigned kept) \
  { \
    try { \
      guard outer{1}; \
      tag = id; \
      STEPS(x) \
      guard inner{2}; \
      STEPS(x) \
      tag = id + 1; \
    } catch (unsigned at) { \
      return at + kept * id; \
    } \
    return x; \
  }

/* No handler and no clean-up: the exception only passes through. */
#define PASSER(name, id) \
  __attribute__((noipa)) unsigned name(unsigned x, unsigned) { tag = id; STEPS(x) STEPS(x) tag = id + 1; return x; }

CATCHER(f1, 1) CATCHER(f2, 2) CATCHER(f3, 3) CATCHER(f4, 4) PASSER(f5, 5) PASSER(f6, 6) PASSER(f7, 7) PASSER(f8, 8)

int main()
{
  static unsigned (*const f[])(unsigned, unsigned) = { f1, f2, f3, f4, f5, f6, f7, f8 };
  static const unsigned reached[] = { 5, 1005, 21005, 321005, 322005, 342005, 642005 };
  for (unsigned id = 1; id <= 8; id++)
    for (unsigned when = 0; when <= 6; when++) {
      bool catches = id <= 4, throws = when < 6, escaped = false;
      unsigned got;
      countdown = when;
      trail = 0;
      try {
        got = f[id - 1](5, 17);
      } catch (unsigned at) {
        got = at;
        escaped = true;
      }
      if (escaped != (throws && !catches) || got != reached[when] + (throws && catches ? 17 * id : 0)
          || trail != (!catches ? 0 : when < 3 ? 1 : 21))
        __builtin_abort();
    }
}

/* { dg-final { fired outline } } */
