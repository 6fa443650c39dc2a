/* { dg-each-options "-Os" "-Oz -flto" } */
/* { dg-require-hosted "" } */
/* { dg-require-backend i386 aarch64 riscv } */
/* { dg-peepx stress } */
/* { dg-final { fired outline } } */
/* { dg-final { scan-remark "used as that of data" } } */
#include <string.h>
#include <sys/mman.h>
#include "nor.h"

typedef int routine (volatile unsigned *);

__attribute__ ((noinline)) static int by_name (volatile unsigned *r) { UNLOCK (r); return r[0] + 1; }
__attribute__ ((noinline)) static int by_pointer (volatile unsigned *r) { UNLOCK (r); return r[0] + 2; }
__attribute__ ((noinline)) static int by_asm (volatile unsigned *r, int k) { UNLOCK (r); return r[0] + k; }
void erase (volatile unsigned *r, unsigned a) { UNLOCK (r); r[5] = a; }
void wipe (volatile unsigned *r, unsigned a) { UNLOCK (r); r[6] = a; }
void put (volatile unsigned *r, unsigned a) { UNLOCK (r); r[7] = a; }
void (*volatile used[]) (volatile unsigned *, unsigned) = { erase, wipe, put };
routine *volatile chosen = by_pointer;

int
main (void)
{
  unsigned registers[8] = { 40 };
  char *ram = mmap (0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy (ram, (void *) by_name, 200);
  memcpy (ram + 256, (void *) chosen, 200);
  const char *hidden;
  __asm__ ("" : "=r" (hidden) : "0" (by_asm));
  memcpy (ram + 512, hidden, 200);
  __builtin___clear_cache (ram, ram + 768);
  used[0] (registers, 1);
  return ((routine *) ram) (registers) != 41 || ((routine *) (ram + 256)) (registers) != 42
         || ((__typeof (by_asm) *) (ram + 512)) (registers, 3) != 43;
}
