/* { dg-each-options "-Oz" "-Os" } */
/* { dg-peepx disable=outline-early,outline-late outline-slowdown-percent=100 } */
#include "rounds.h"
/* { dg-final { scan-remark "(outline-machine: replaced(.|\n)*){3}" } } */
/* { dg-final { same-output-as-plain } } */
