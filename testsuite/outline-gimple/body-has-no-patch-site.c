/* Functions that are exempt from tracing run through no patch site.  */
/* { dg-do compile } */
/* { dg-options "-Os -fpatchable-function-entry=2" } */
/* { dg-require-backend i386 aarch64 arm riscv } */
/* { dg-peepx stress } */

#define MIX(r) r[1] = 0x11223344; r[1] = 0x55667788; r[4] |= 0x200; r[2] = r[6] * 77 + r[5]
#define UNTRACED __attribute__((patchable_function_entry(0, 0)))
UNTRACED int erase(volatile int *r, int a) { MIX(r); r[5] = a; return r[7]; }
UNTRACED int put(volatile int *r, int a) { MIX(r); return r[0] = a; }

/* { dg-final { fired outline } } */
/* { dg-final { scan-assembler-not {__patchable_function_entries} } } */
