/* The return address and the frame address that a function asks for must be its own, also when it asks in the middle
   of a repeated sequence.  */
/* { dg-each-options "-Oz" "-Os -fno-omit-frame-pointer" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-final { fired outline-machine } } */

void *volatile returns_to, *volatile frame_before, *volatile frame_within;
volatile unsigned tag, trace[4];

#define ASKER(name, id) \
  __attribute__((noipa)) unsigned name(unsigned x) \
  { \
    frame_before = __builtin_frame_address(0); \
    for (unsigned i = 0; i < id; i++) \
      name##_count++; \
    trace[0] = x = x * 70001 + 11; \
    trace[1] = x = x * 70003 + 13; \
    returns_to = __builtin_return_address(0); \
    frame_within = __builtin_frame_address(0); \
    trace[2] = x = x * 70009 + 17; \
    trace[3] = x = x * 70019 + 19; \
    tag = id; \
    return x + id; \
  }

volatile unsigned ask1_count, ask2_count, ask3_count, ask4_count, ask5_count;
ASKER(ask1, 1) ASKER(ask2, 2) ASKER(ask3, 3) ASKER(ask4, 4) ASKER(ask5, 5)

__attribute__((noipa)) unsigned control(unsigned x)
{
  returns_to = __builtin_return_address(0);
  return x;
}

/* One call site serves all, so all have the same return address. */
__attribute__((noipa)) unsigned invoke(unsigned (*f)(unsigned), unsigned x)
{
  return f(x) ^ 1;
}

int main(void)
{
  static unsigned (*const ask[])(unsigned) = { ask1, ask2, ask3, ask4, ask5 };
  invoke(control, 0);
  void *site = returns_to;
  for (unsigned id = 1; id <= 5; id++) {
    unsigned want = (((id * 70001 + 11) * 70003 + 13) * 70009 + 17) * 70019 + 19 + id;
    returns_to = frame_within = 0;
    if (invoke(ask[id - 1], id) != (want ^ 1) || returns_to != site || frame_within != frame_before)
      __builtin_abort();
  }
  return 0;
}
