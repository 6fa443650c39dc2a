/* A table lists addresses within objects as distances with offsets.  */
/* { dg-each-options "-Os" "-Oz -fPIE" "-Os -flto" } */
/* { dg-require-backend i386 aarch64 arm riscv } */
/* { dg-require-hosted "" } */

#include "check.h"

static char lower[] = "abcdefghijklmnopqrstuvwxyz", upper[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
static int seen;
static NOIPA void expect(const char *place, int letter) { CHECK(*place == letter); seen++; }

#define AT(k) expect(((k) * (k) % 7 > 1 ? lower : upper) + (k) % 5 + 1, ((k) * (k) % 7 > 1 ? 'b' : 'B') + (k) % 5);
#define STEP(k) AT(k) AT(k + 8) AT(k + 16) AT(k + 24) AT(k + 32) AT(k + 40) AT(k + 48) AT(k + 56)
NOIPA void steps(void) { EIGHT(STEP) }

int main(void) { steps(); CHECK(seen == 64); }

/* { dg-final { fired outline } } */
