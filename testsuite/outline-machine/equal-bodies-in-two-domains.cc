/* Functions with different target options get a body each, and the two have
   the same content but need different names.  */
/* { dg-options "-Oz" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-do assemble } */
/* { dg-require-backend i386 } */
/* { dg-final { fired outline-machine } } */

void put (int, int, int, int);

#define FAMILY(name, attributes) \
  template <int N> attributes void name () \
  { \
    put (N, 0, 0, 0); \
    put (100001, 200002, 300003, 400004); \
    put (500001, 600002, 700003, 800004); \
    put (N, 1, 1, 1); \
  } \
  template void name<1> (); template void name<2> (); \
  template void name<3> (); template void name<4> ();

FAMILY (plain, )
FAMILY (wide, __attribute__ ((target ("avx2"))))
