/* Pointer authentication and branch target checks still work.  */
/* { dg-options "-Oz -mbranch-protection=standard" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend aarch64 } */
/* { dg-final { fired outline-machine } } */
/* { dg-final { scan-assembler-not {outlined\.[0-9]+:\n\tstr\tx30} } } */

#include "forms.h"

int
main (void)
{
  return run_forms (12345) != 170682905u;
}
