/* { dg-each-options "-Os" "-Oz -ffunction-sections" "-Os -flto" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */
/* { dg-final { fired outline-late } } */
#include "nor.h"

extern char __start_boot_entry[];

__attribute__ ((section ("boot_entry"), noipa)) int
entry (volatile unsigned *r)
{
  UNLOCK (r); r[0] = 1; UNLOCK (r); r[0] = 2; UNLOCK (r); r[0] = 3; UNLOCK (r);
  return 42;
}

int
main (void)
{
  unsigned registers[8] = { 0 };
  volatile unsigned long address = (unsigned long) __start_boot_entry;
#ifdef __thumb__
  address |= 1;
#endif
  return entry (registers) != 42 || ((int (*) (volatile unsigned *)) address) (registers) != 42;
}
