/* { dg-require-backend i386 aarch64 } */
/* { dg-options "-O2" } */
/* { dg-final { scan-remark ":5:.*applied shift-subtract-widened " } } */
/* { dg-final { scan-remark ":6:.*missed: .*cost of 24 is above shift-add-max-padding=16" } } */
/* { dg-final { scan-remark-not ":6:.*applied" } } */
/* { dg-final { scan-remark ":7:.*applied shift-subtract-scaled-widened " } } */

#include "widening.h"
