/* A header and a source file may both declare a global register variable.  */
/* { dg-do compile } */
/* { dg-options "-Os -w" } */
/* { dg-require-backend i386 aarch64 arm riscv } */
/* { dg-peepx stress } */

#include "check.h"

#if defined __x86_64__
#define NAME "r15"
#elif defined __aarch64__
#define NAME "x18"
#elif defined __arm__
#define NAME "r9"
#else
#define NAME "gp"
#endif

struct board { long ticks, bias; };
register struct board *here __asm__(NAME);
register struct board *here __asm__(NAME);
void note(int, long);

#define LOG(i) if (r[i]) note(i, r[i] * here->bias + here->ticks);
void log_all(long *r) { EIGHT(LOG) EIGHT(LOG) }

/* { dg-final { fired outline } } */
