/* Calls through different slots of a virtual table share a body.  */
/* { dg-options "-Oz" } */
/* { dg-peepx stress outline-late-rounds=3 disable=outline-machine,outline-early,rules } */

#include "check.h"

struct shape {
  virtual int width(int) = 0;
  virtual int height(int) = 0;
};

NOIPA int widen(shape *s, int x) { return s->width(x * 3) ^ 5; }
NOIPA int heighten(shape *s, int x) { return s->height(x * 3) ^ 5; }

struct box : shape {
  int width(int x) override { return x + 100; }
  int height(int x) override { return x * 2; }
};

struct dot : shape {
  int width(int) override { return 0; }
  int height(int) override { return 0; }
};

int main()
{
  box b;
  dot d;
  CHECK(widen(&b, 1) == (103 ^ 5) && heighten(&b, 1) == (6 ^ 5) && widen(&d, 1) == 5);
}

/* { dg-final { scan-remark {virtual-calls.cc:12:.*outline-late: moved 5 statements} } } */
