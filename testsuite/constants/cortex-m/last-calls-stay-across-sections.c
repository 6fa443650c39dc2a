/* Only the call through a pointer is sure to reach.
   { dg-options "-Os -mcpu=cortex-m0 -ffunction-sections" } */

#include "wrappers.h"

/* { dg-final { scan-remark-times "made the last call a jump" 1 } } */
