/* Past the budget the nest is left as it is, and the remark names the option.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx loops-max-check-operations=20 } */

#include "product.h"

/* { dg-final { scan-remark {:6:\d+: missed: [^\n]*\(loops-max-check-operations=20\)} } } */
/* { dg-final { not-fired loops } } */
