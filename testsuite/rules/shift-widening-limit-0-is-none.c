/* { dg-require-backend i386 aarch64 } */
/* { dg-options "-O2" } */
/* { dg-peepx shift-add-max-padding=0 } */
/* { dg-final { scan-remark ":6:.*applied shift-subtract-widened " } } */

#include "widening.h"
