// The frame pointer is not dead before the epilogue restores it: the unwinder reads it.
// { dg-require-backend i386 }
// { dg-options "-Oz -fno-peephole2" }
// { dg-final { scan-remark "cc:10:.*applied move-by-exchange " } }
// { dg-final { scan-remark-not "cc:11:.*applied move-by-exchange " } }

#define OPAQUE __attribute__ ((noipa))
volatile unsigned long sink;
OPAQUE void raise () { throw 1; }
OPAQUE long second (long, long b) { return b; }
OPAQUE void framed () { sink = (unsigned long) __builtin_frame_address (0) >> 4; raise (); sink = 0; }

int
main ()
{
  try { framed (); }
  catch (int) { return second (1, 2) != 2; }
  return 1;
}
