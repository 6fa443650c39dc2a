/* What a register holds is known across labels, but not past a store that may
   alias, a call, an asm or the turn of a loop.
   { dg-each-options "-Oz" "-Os" }
   { dg-peepx disable=rules } */

int printf (const char *, ...);

#define KEEP __attribute__ ((noipa)) static

volatile unsigned port[8];

KEEP void
neighbours (int which)
{
  port[0] = 0x12345678;
  if (which)
    port[1] = which;
  port[2] = 0x12345679;
}

KEEP unsigned
aliased (unsigned *a, unsigned *b, int which)
{
  unsigned first = *a;
  if (which)
    *b = first + 1;
  return *a * 3 + first;
}

KEEP unsigned
overlapping (unsigned *a, int which)
{
  unsigned first = *a;
  if (which)
    ((char *) a)[2] = 1;
  return *a * 3 + first;
}

KEEP unsigned
turning (unsigned n)
{
  unsigned value = 0x12345678;
  while (n--)
    {
      port[3] = value;
      port[4] = 0x1234567a;
      value = value * 3 + port[3];
    }
  return value + port[4];
}

KEEP unsigned
changed_by_asm (void)
{
  unsigned value = 0x12345678;
  __asm__ volatile ("" : "+r"(value) : : "memory");
  port[5] = 0x12345679;
  return value;
}

KEEP int
equal_on_one_way (int code)
{
  if (code == 1000)
    port[6] = 1001;
  else
    port[7] = 1002;
  return code;
}

int
main (void)
{
  for (int i = 0; i < 4; i++)
    {
      unsigned a = 5, b = 6;
      neighbours (i);
      printf ("%x ", aliased (&a, i & 2 ? &a : &b, i & 1));
      printf ("%x ", overlapping (&a, i & 1));
      printf ("%x ", turning (i));
      printf ("%x %d", changed_by_asm (), equal_on_one_way (999 + i));
      for (int n = 0; n < 8; n++)
        printf (" %x", port[n]);
      printf ("\n");
    }
}

/* { dg-final { scan-remark "constants: derived a value" on arm riscv } } */
/* { dg-final { same-output-as-plain } } */
/* { dg-final { same-code-with-debug } } */
