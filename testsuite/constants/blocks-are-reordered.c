/* GCC puts the shared return early and the loops' bodies after it, so that most
   paths end in a jump.
   { dg-each-options "-Oz" "-Os" "-Oz -fno-omit-frame-pointer -funwind-tables" } */

/* { dg-peepx disable=settings } */

#include "parser.h"

/* { dg-final { scan-remark "constants: reordered blocks" } } */
/* { dg-final { same-output-as-plain } } */
/* { dg-final { same-code-with-debug } } */
