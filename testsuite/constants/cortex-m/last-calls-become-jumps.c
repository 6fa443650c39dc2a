/* { dg-each-options "-Os -mcpu=cortex-m0" "-Oz -g -mcpu=cortex-m0" } */

#include "wrappers.h"

/* { dg-final { scan-remark-times "constants: made the last call a jump" 3 } } */
/* { dg-final { scan-assembler-not "bl\ttarget" } } */
/* { dg-final { scan-assembler-not "with_constant:(?:(?!endproc).)*cfi_offset.*on_one_path:" } } */
/* { dg-final { same-code-with-debug } } */
