/* scalarize=all undoes masks and gathers, as far as this processor has them.  */
/* { dg-each-options "-march=native -mtune=skylake-avx512" "-march=native -mno-avx512f -mtune=skylake" } */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-require-backend i386 } */
/* { dg-peepx scalarize=all disable=loops } */
/* { dg-verify no-builtins } */

#include "support/loops.h"

/* { dg-final { fired scalarize } } */
