/* Where the target has masked moves, lanes use them.  */
/* { dg-do compile } */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-each-options "-mavx2" "-march=skylake-avx512" } */
/* { dg-require-backend i386 } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include "lanes-masked.c"

/* { dg-final { scan-remark-times "rescheduled: lanes of" 4 } } */
/* { dg-final { scan-assembler {one_guard\.loops\.0:(?:(?!\.cfi_endproc).)*(?:vmaskmovpd|\).%k)} } } */
