/* Past the budget the nest is left as it is, and the remark names the option.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx loops-max-model-operations=900 } */

#include "product.h"

/* { dg-final { scan-remark {:6:\d+: missed: [^\n]*\(loops-max-model-operations=900\)} } } */
/* { dg-final { not-fired loops } } */
