/* A call that carries a range check still reaches its body.  */
/* { dg-options "-ffunction-sections -ffreestanding" } */
/* { dg-each-options "-Os" "-Oz -g -Wl,--gc-sections" "-Oz -flto" } */
/* { dg-peepx stress } */
/* { dg-final { fired outline } } */
#define AT __attribute__ ((noipa))
#include "inputs/driver.c"

int
main (void)
{
  static unsigned r[8] = { [5] = 3, [6] = 1 }, seen;
  nor_put (r, &seen);
  if (seen != 0x55667788 || r[2] != 80 || r[6] != 11)
    return 1;
  nor_wipe (r);
  return r[2] != 850 || nor_erase (r, 1) != -0x600;
}
