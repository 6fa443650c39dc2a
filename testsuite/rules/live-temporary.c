/* Two shifts in a row may be merged only if nothing else reads the value between them. Here something always does:
   a later store, one arm of a branch, the next turn of a loop, a callee or the caller.  */
/* { dg-each-options "-O2" "-Oz" "-O2 -fno-tree-forwprop -fno-schedule-insns -fno-schedule-insns2" } */
/* { dg-final { same-code-with-debug } } */

typedef unsigned long word;
#define BITS (8 * __SIZEOF_LONG__)
#define OPAQUE __attribute__((noipa))

volatile word first, second;

OPAQUE word both(word t, word y) { return t - 3 * y; }

#define USES(name, op1, m, op2, n) \
  OPAQUE void name##_stored(word x) { word t = x op1 m, y = t op2 n; first = y; second = t; } \
  OPAQUE word name##_returned(word x) { word t = x op1 m, y = t op2 n; first = y; return t; } \
  OPAQUE word name##_passed(word x) { word t = x op1 m, y = t op2 n; return both(t, y); } \
  OPAQUE word name##_one_arm(word x, word c) { word t = x op1 m, y = t op2 n; first = y; return y == c ? t : 1; } \
  OPAQUE void name##_looped(word x, int turns) \
  { \
    word t = 0; \
    do { second = t; t = x op1 m; first = t op2 n; } while (--turns); \
  } \
  static void name(word x) \
  { \
    volatile word t = x op1 m, y = t op2 n; \
    name##_stored(x); \
    if (first != y || second != t || name##_returned(x) != t || name##_passed(x) != t - 3 * y \
        || name##_one_arm(x, y) != t || name##_one_arm(x, y + 1) != 1) \
      __builtin_abort(); \
    second = 0; \
    name##_looped(x, 2); \
    if (first != y || second != t) \
      __builtin_abort(); \
  }

USES(left_left, <<, 5, <<, 9)
USES(right_right, >>, 3, >>, 6)
USES(left_right, <<, BITS / 2, >>, (BITS / 2 - 3))
USES(right_left, >>, 7, <<, 2)
USES(scale_left, *, 8, <<, 4)

int main(void)
{
  static const volatile word input[] = { 1, 0x12345678, -1ul, -1ul / 3, 1ul << (BITS - 1) | 0x9abc };
  for (int i = 0; i < 5; i++) {
    left_left(input[i]);
    right_right(input[i]);
    left_right(input[i]);
    right_left(input[i]);
    scale_left(input[i]);
  }
  return 0;
}
