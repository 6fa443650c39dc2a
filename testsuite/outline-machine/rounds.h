/* The inner loop of a cipher, whose rounds repeat.  */
#define ROUND                                                                  \
  a = (a << 5 | a >> 27) + (b ^ key[0]);                                       \
  b = (b >> 3) ^ (a + key[1]);                                                 \
  key[0] = key[1] - a;                                                         \
  __asm__ volatile ("nop" : "+r"(a), "+r"(b) : : "memory");

void (*volatile hook) (void);

__attribute__ ((noipa)) unsigned
mix (unsigned a, unsigned b, unsigned *key, int count)
{
  while (count--)
    {
      ROUND ROUND ROUND ROUND ROUND ROUND ROUND ROUND
    }
  if (hook)
    hook ();
  return a + b + key[0];
}

int
main (void)
{
  unsigned key[2] = { 3, 5 };
  __builtin_printf ("%u\n", mix (1, 2, key, 9));
  return 0;
}
