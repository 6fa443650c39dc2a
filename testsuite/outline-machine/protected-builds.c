/* Sanitizers, the stack protector and control-flow protection still work.  */
/* { dg-each-options "-Oz -fsanitize=address,undefined" "-Oz -fstack-protector-all -fstack-clash-protection -fcf-protection" "-Oz -flto -g" "-Oz -masm=intel" "-Oz -mfunction-return=thunk -mindirect-branch=thunk" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend i386 } */
/* { dg-final { fired outline-machine } } */

#include "forms.h"

int
main (void)
{
  return run_forms (12345) != 170682905u;
}
