// All that is in one section must agree on its COMDAT group and on `retain'.
// { dg-options "-Oz" }
// { dg-peepx stress }

volatile int v[8];
#define WORK(k) v[0] = k; v[1] = v[2] + x; v[3] = v[4] * x; v[5] = v[6] ^ x; v[7] = v[0] - x;

struct flash {
  [[gnu::section(".text.inline"), gnu::noinline]] static void erase(int x) { WORK(1) WORK(7) }
  [[gnu::section(".text.inline"), gnu::noinline]] static void write(int x) { WORK(2) WORK(9) }
};
[[gnu::section(".text.kept"), gnu::used, gnu::retain, gnu::noipa]] void lock(int x) { WORK(3) WORK(5) }
[[gnu::section(".text.kept"), gnu::used, gnu::retain, gnu::noipa]] void unlock(int x) { WORK(4) WORK(6) }

int main() {
  flash::erase(v[2]);
  flash::write(v[2]);
  int first = v[7];
  lock(1);
  unlock(1);
  return first != 9 || v[7] != 5;
}

// { dg-final { fired outline-late } }
// { dg-final { scan-remark "its section goes with it" } }
