/* The linker keeps one copy of an inline function that two units define. Code shared with the dropped copy must stay
   reachable, and different shared bodies of the two units must not be taken for one another.  */
/* { dg-each-options "-Oz" "-Os -fPIC -ffunction-sections -Wl,--gc-sections" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-parts 2 } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline-machine } } */

#define STIR(x, a, b) \
  x = x * a + 0x1234567; x ^= x >> 13; x = x * b + 0x7654321; x ^= x >> 11; x = x * a + 0x2468ace; x ^= x >> 15;

#define DEFINE(linkage, name, a, b, id) \
  linkage __attribute__((noipa)) unsigned name(unsigned x) { x += id; STIR(x, a, b) return x; }

/* Each unit has a function of its own with this name, so equal text does not mean equal code. */
static __attribute__((noipa)) unsigned local(unsigned x) { return x + PART; }

#define CALLS(name, id) \
  inline __attribute__((noipa)) unsigned name(unsigned x) \
  { \
    return local(local(local(local(x + id) * 1001) * 1003) * 1005) * 1007; \
  }

static unsigned expected(unsigned x, unsigned a, unsigned b)
{
  static const volatile unsigned add[] = { 0x1234567, 0x7654321, 0x2468ace }, shift[] = { 13, 11, 15 };
  for (int i = 0; i < 3; i++) {
    x = x * (i == 1 ? b : a) + add[i];
    x ^= x >> shift[i];
  }
  return x;
}

#define CHECK(name, a, b, id) if (name(x) != expected(x + id, a, b)) __builtin_abort();
#define CHECK_CALLS(name, id) \
  if (name(x) != ((((x + id + PART) * 1001 + PART) * 1003 + PART) * 1005 + PART) * 1007) __builtin_abort();
#define INLINE(name, a, b, id) DEFINE(inline, name, a, b, id)
#define PLAIN(name, a, b, id) DEFINE(, name, a, b, id)
#define BOTH(m) m(both0, 70001, 70003, 1) m(both1, 70001, 70003, 2) m(both2, 70001, 70003, 3) m(both3, 70001, 70003, 4)

#if PART == 1
#define OWN(m) m(one0, 80021, 80039, 5) m(one1, 80021, 80039, 6) m(one2, 80021, 80039, 7) m(one3, 80021, 80039, 8)
#define OWN_CALLS(m) m(first0, 1) m(first1, 2) m(first2, 3) m(first3, 4)
#define OUTSIDER(m) m(plain1, 70001, 70003, 9)
#define ENTRY first_unit
#else
#define OWN(m) m(two0, 90001, 90007, 5) m(two1, 90001, 90007, 6) m(two2, 90001, 90007, 7) m(two3, 90001, 90007, 8)
#define OWN_CALLS(m) m(second0, 1) m(second1, 2) m(second2, 3) m(second3, 4)
#define OUTSIDER(m) m(plain2, 70001, 70003, 10)
#define ENTRY second_unit
#endif

OWN(INLINE) BOTH(INLINE) OUTSIDER(PLAIN) OWN_CALLS(CALLS)

void ENTRY(unsigned x) { OWN(CHECK) BOTH(CHECK) OUTSIDER(CHECK) OWN_CALLS(CHECK_CALLS) }

#if PART == 2
void first_unit(unsigned);
int main()
{
  volatile unsigned x = 321;
  first_unit(x);
  second_unit(x);
}
#endif
