/* scalarize=all undoes whatever the vectorizer makes.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx scalarize=all disable=loops } */
/* { dg-verify no-builtins } */

#include "support/loops.h"

/* { dg-final { fired scalarize on i386 aarch64 } } */
