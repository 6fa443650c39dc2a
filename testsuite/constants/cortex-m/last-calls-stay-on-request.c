/* { dg-each-options "-Os -mcpu=cortex-m0 -fno-optimize-sibling-calls" "-Os -mcpu=cortex-m0 -fno-omit-frame-pointer" } */

#include "wrappers.h"

/* { dg-final { scan-remark-not "made the last call a jump" } } */
