/* Either option tells the compiler to invent no constant data.  */
/* { dg-do compile } */
/* { dg-each-options "-Os -fno-jump-tables" "-Os -fno-tree-switch-conversion" } */
/* { dg-peepx stress } */

#include "check.h"

void send(unsigned, unsigned, unsigned);
#define SEND(k) send(k * 37 % 251, k * k * 1021, k * 777);
int start(void) { EIGHT(SEND) EIGHT(SEND) return 0; }

/* { dg-final { fired outline } } */
/* { dg-final { scan-remark-not {in a table} } } */
