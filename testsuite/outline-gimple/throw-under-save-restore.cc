// With -msave-restore, GCC does not save the return address of a function that
// only calls one that does not return.  No function may be reduced to that.
// { dg-options "-Os -msave-restore" }
// { dg-peepx stress disable=outline-machine }
// { dg-require-backend riscv }

volatile int v[8];
[[noreturn, gnu::noipa]] void raise_error(int, int) { throw 1; }
[[gnu::noipa]] void note(int x) { v[0] = x; }
#define RAISE note(v[2]); note(v[4]); v[1] = v[2] + 1; v[3] = v[4] * v[0]; raise_error(v[1], v[5] + v[6]);
[[gnu::noipa]] void fail() { RAISE }
[[gnu::noipa]] void fail_if(int x) { if (x) { RAISE } }
[[gnu::noipa]] void fail_above(int x) { if (x > 7) { RAISE } }

int main() {
  try { fail(); } catch (int) { return 0; }
  return 1;
}

// { dg-final { fired outline } }
