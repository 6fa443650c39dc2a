/* Arguments that travel on the stack, in or out, are found at fixed offsets from the stack pointer.
   They must arrive in order when the code that reads or writes them is repeated.  */
/* { dg-each-options "-Oz" "-Os -fno-omit-frame-pointer" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-final { fired outline-machine } } */

typedef unsigned long word;
#define TWELVE word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l

volatile word tag, seen[12];

__attribute__((noipa)) word take(TWELVE)
{
  word all[] = { a, b, c, d, e, f, g, h, i, j, k, l }, sum = 0;
  for (int n = 0; n < 12; n++)
    sum += seen[n] = all[n];
  return sum;
}

#define RELAY(name, id) \
  __attribute__((noipa)) word name(TWELVE) \
  { \
    tag = id; \
    word sum = take(l + 1, k + 2, j + 3, i + 4, h + 5, g + 6, f + 7, e + 8, d + 9, c + 10, b + 11, a + 12); \
    tag = id + 1; \
    return sum ^ id; \
  }

#define READ(name, id) \
  __attribute__((noipa)) word name(TWELVE) \
  { \
    tag = id; \
    seen[0] = l + 1, seen[1] = k + 2, seen[2] = j + 3, seen[3] = i + 4, seen[4] = h + 5, seen[5] = g + 6; \
    seen[6] = f + 7, seen[7] = e + 8, seen[8] = d + 9, seen[9] = c + 10, seen[10] = b + 11, seen[11] = a + 12; \
    tag = id + 1; \
    return 7878 ^ id; \
  }

RELAY(f0, 0) RELAY(f1, 1) RELAY(f2, 2) RELAY(f3, 3) READ(f4, 4) READ(f5, 5) READ(f6, 6) READ(f7, 7)

int main(void)
{
  static word (*const f[])(TWELVE) = { f0, f1, f2, f3, f4, f5, f6, f7 };
  for (word id = 0; id < 8; id++) {
    if (f[id](100, 200, 300, 400, 500, 600, 700, 800, 900, 1000, 1100, 1200) != (7878 ^ id) || tag != id + 1)
      __builtin_abort();
    for (word n = 0; n < 12; n++) {
      if (seen[n] != 1200 - 100 * n + n + 1)
        __builtin_abort();
      seen[n] = 0;
    }
  }
  return 0;
}
