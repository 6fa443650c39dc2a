// An exception from the last call of a noexcept function ends the program.
// { dg-options "-Os" }
// { dg-require-hosted "" }

#include <cstdlib>
#include <exception>

int state[64], total;
[[gnu::weak]] int next(int) { throw 1; }

#define STEP(k) \
  if (state[k] > x) { state[k] -= x * (k) * 7; total += state[k] ^ (k) * 91; if (total & 1) total = total * 3 + x; return next(x); }
#define FIVE(k) STEP(k) STEP(k + 1) STEP(k + 2) STEP(k + 3) STEP(k + 4)
int run(int x) noexcept { FIVE(2) FIVE(7) FIVE(12) FIVE(17) FIVE(22) FIVE(27) FIVE(32) FIVE(37) return 0; }
int (*volatile entry)(int) = run;

int main() {
  std::set_terminate([] { std::exit(0); });
  state[7] = 9;
  try { entry(1); } catch (int) {}
  return 1;
}

// { dg-final { fired outline } }
