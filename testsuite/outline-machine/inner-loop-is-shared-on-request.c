/* { dg-each-options "-Oz" "-Os" } */
/* { dg-options "-fno-asynchronous-unwind-tables" } */
/* { dg-peepx disable=outline-early,outline-late outline-slowdown-percent=100 } */
#include "rounds.h"
/* { dg-final { scan-remark "(outline-machine: replaced(.|\n)*){4}" } } */
/* { dg-final { same-output-as-plain } } */
