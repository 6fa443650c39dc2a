/* The board has RAM at this address.  The calls keep one register from serving
   all accesses, and one literal serves them still.
   { dg-each-options "-Os -mcpu=cortex-m0" "-Oz -mcpu=cortex-m0" } */

#define WORD(offset) (*(volatile unsigned *) (0x20013800u + (offset)))
#define BYTE(offset) (*(volatile unsigned char *) (0x20013800u + (offset)))

__attribute__ ((noipa)) void
pause (void)
{
}

__attribute__ ((noipa)) void
start (unsigned divisor)
{
  WORD (0x0c) = divisor;
  WORD (0x00) = 1;
  pause ();
  BYTE (0x11) = 5;
  WORD (0x7c) = 3;
  pause ();
  WORD (0x04) |= 8;
}

int
main (void)
{
  volatile unsigned *volatile base = &WORD (0);
  base[1] = base[4] = 1;
  start (9);
  return !(base[0] == 1 && base[1] == 9 && base[3] == 9 && base[4] == 0x501
           && base[31] == 3);
}

/* { dg-final { scan-remark "constants: reached neighbouring addresses" } } */
/* { dg-final { smaller-than-plain } } */
/* { dg-final { same-code-with-debug } } */
