/* { dg-each-options "-Oz" "-Os" "-Oz -fno-omit-frame-pointer" }
   { dg-peepx disable=outline,constants,rules,settings } */

#include "../values-change-registers.c"

/* { dg-final { scan-remark "registers: chose other registers" } } */
/* { dg-final { smaller-than-plain } } */
/* { dg-final { same-output-as-plain } } */
