/* Functions that need a frame only to call and return.  */

#define KEEP __attribute__ ((noipa))

KEEP static int
target (int a, int b)
{
  return a * 10 + b;
}

KEEP int
with_constant (int a)
{
  return target (a, 5);
}

KEEP int
on_one_path (int a)
{
  return a > 3 ? target (2, a) : a;
}

KEEP int
through_pointer (int a, int (*function) (int, int))
{
  return function (a, 7);
}

int
main (void)
{
  return !(with_constant (1) == 15 && on_one_path (4) == 24
           && on_one_path (2) == 2 && through_pointer (3, target) == 37);
}
