/* A register whose low half is right does not hold the constant, where a whole
   register is then compared.
   { dg-options "-Oz" }
   { dg-require-hosted "" } */

volatile long long wide;

__attribute__ ((noipa)) static int
exchange (int *cell)
{
  wide = 0x100012345;
  return __sync_val_compare_and_swap (cell, 0x12345, 7);
}

int
main (void)
{
  int cell = 0x12345;
  return exchange (&cell) != 0x12345 || cell != 7;
}
