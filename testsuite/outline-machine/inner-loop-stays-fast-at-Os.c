/* Sharing all the rounds would make the loop a tenth slower.  */
/* { dg-options "-Os -fno-asynchronous-unwind-tables" } */
/* { dg-peepx disable=outline-early,outline-late } */
#include "rounds.h"
/* { dg-final { scan-remark-not "(outline-machine: replaced(.|\n)*){4}" } } */
/* { dg-final { same-output-as-plain } } */
