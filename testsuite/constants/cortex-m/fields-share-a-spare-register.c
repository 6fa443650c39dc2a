/* { dg-options "-Oz -mcpu=cortex-m4" } */

struct state
{
  int unused[50];
  volatile int a, b, c, d;
};

__attribute__ ((noipa)) int
rotate (struct state *s, int x, int y)
{
  s->a = x * y;
  s->b = s->c;
  s->d = s->a;
  return s->b;
}

int
main (void)
{
  struct state s = { .c = 4 };
  return !(rotate (&s, 2, 3) == 4 && s.a == 6 && s.d == 6);
}

/* { dg-final { scan-remark "constants: shortened several accesses" } } */
/* { dg-final { smaller-than-plain } } */
