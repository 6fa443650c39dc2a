/* Text loses its padding, but not an array, or a literal that is passed as
   mere bytes.  */
/* { dg-options "-Oz" } */
/* { dg-require-backend riscv } */

#include <stdint.h>

char array[] = "odd!";
const char *text = "ij";
struct { const void *first, *second; } blocks = { "kl", "mn" };

__attribute__ ((noipa)) int
as_text (const char *text)
{
  return text[0];
}

__attribute__ ((noipa)) int
misalignment (const void *bytes)
{
  return (uintptr_t) bytes % 4;
}

int
main (void)
{
  return as_text ("a") + as_text ("bc") + as_text ("d") != 'a' + 'b' + 'd' || misalignment ("ef")
         || misalignment ("gh") || misalignment (array)
         || misalignment (blocks.first) || misalignment (blocks.second);
}

/* { dg-final { scan-assembler {\.rodata\.str1\.1} } } */
