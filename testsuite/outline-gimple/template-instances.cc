/* Instances that differ in constants and callees share one body, and keep
   addresses of their own.  In position-independent Arm code the callees'
   addresses would take GOT entries, so there they stay apart.  */
/* { dg-options "-Oz -fno-pie -static" } */
/* { dg-peepx disable=outline-machine,rules } */

#include "check.h"


template <int N> NOIPA int visit(int x) { return x + N; }

template <int N> NOIPA int walk(const int *item, const int *end)
{
  int sum = 0;
  for (; item != end; item++)
    switch (*item & 7) {
    case 1: sum += visit<N>(*item); break;
    case 2: sum -= visit<N>(sum) * 1000; break;
    case 5: sum ^= 0x12340 + N; break;
    default: sum *= 3;
    }
  return sum;
}

#define ADDRESS(n) walk<n + 1>,
int (*volatile walkers[])(const int *, const int *) = { EIGHT(ADDRESS) };

int main()
{
  static const int items[] = { 1, 0, 2, 5 };
  for (int n = 1; n <= 8; n++) {
    int sum = (1 + n) * 3;
    CHECK(walkers[n - 1](items, items + 4) == ((sum - (sum + n) * 1000) ^ (0x12340 + n)));
    CHECK(walkers[n - 1] != walkers[n % 8]);
  }
}

/* { dg-final { fired outline-late } } */
/* { dg-final { smaller-than-plain 0.9 } } */
/* { dg-final { scan-assembler {\.hidden\speepx\.shared\.\w{32}} } } */
/* { dg-final { same-code-with-debug } } */
