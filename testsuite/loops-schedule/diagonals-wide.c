/* With wide vectors, the plain loops of a tile on a diagonal are vectorized too.  */
/* { dg-options "-O3 -march=native -ffp-contract=off -DT=float" } */
/* { dg-require-backend i386 } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include "diagonals.c"

/* { dg-final { scan-remark-times "register tiles" 7 } } */
