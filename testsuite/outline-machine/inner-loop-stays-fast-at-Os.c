/* Sharing all the rounds would make the loop a fifth slower.  */
/* { dg-options "-Os" } */
/* { dg-peepx disable=outline-early,outline-late } */
#include "rounds.h"
/* { dg-final { scan-remark-not "(outline-machine: replaced(.|\n)*){3}" } } */
/* { dg-final { same-output-as-plain } } */
