/* A handler may use no register that its prologue has not saved.
   { dg-do compile }
   { dg-options "-Oz" }
   { dg-peepx stress registers-rounds=20 } */

volatile unsigned port[4];

__attribute__ ((interrupt)) void
handler (void)
{
  port[0] = port[1] & 15;
  port[2] = port[3] + port[1];
}

/* { dg-final { scan-assembler-not {\m(a[0-2]|a[67]|t[0-6]),} } } */
