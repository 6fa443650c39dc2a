/* A leaf that gains a call builds its own frame: it may run from RAM while
   libgcc lies in flash.  Other functions still save by the library.  */
/* { dg-options "-Os -msave-restore" } */
/* { dg-require-backend riscv } */
/* { dg-peepx stress } */

#include "check.h"

#define MIX(r) r[1] = 0x11223344; r[1] = 0x55667788; r[4] |= 0x200; r[2] = r[6] * 77 + r[5]; r[6] ^= r[2] >> 3
NOIPA int erase(volatile int *r, int a) { MIX(r); r[5] = a; return r[7]; }
NOIPA int put(volatile int *r, int a) { MIX(r); return r[0] = a; }
int registers[8];

int main(void) { CHECK(put(registers, erase(registers, 3) + 1) == 1 && registers[2] == 3); }

/* { dg-final { fired outline-late } } */
/* { dg-final { scan-assembler {main:.*__riscv_save} } } */
/* { dg-final { scan-assembler-not {__riscv_save.*main:} } } */
