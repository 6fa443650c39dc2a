/* Cleanups repeat, and end in the call that resumes unwinding.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline-machine } } */

static volatile int alive, ticks;

__attribute__ ((always_inline)) inline void
note (int by)
{
  alive = alive + by;
  ticks = ticks * 5 + 1;
}
__attribute__ ((noipa)) void fail (int id) { throw id; }

struct guard
{
  guard () { note (1); }
  __attribute__ ((always_inline)) ~guard () { note (-1); }
};

template <int id>
__attribute__ ((noipa)) bool
catches ()
{
  try
    {
      [] () __attribute__ ((noipa)) {
        /* Frames of different sizes cannot share a tail.  */
        volatile int room[4 * id] = { id };
        guard first, second, third;
        fail (room[0]);
      }();
    }
  catch (int thrown)
    {
      return thrown == id && alive == 0;
    }
  return false;
}

int
main ()
{
  return !(catches<1> () && catches<2> () && catches<3> () && catches<4> ());
}
