/* The inner loop of a cipher, whose rounds repeat.  */
#define ROUND(n)                                                               \
  key[0] = (key[0] << 5) + (key[1] ^ key[2]);                                  \
  key[1] = (key[1] >> 3) ^ key[0];                                             \
  key[n] = 0;

void (*volatile hook) (void);

__attribute__ ((noipa)) unsigned
mix (volatile unsigned *key, int count)
{
  while (count--)
    {
      ROUND (2) ROUND (3) ROUND (4) ROUND (5) ROUND (6) ROUND (7) ROUND (8)
    }
  if (hook)
    hook ();
  return key[0];
}

int
main (void)
{
  unsigned key[9] = { 3, 5 };
  __builtin_printf ("%u\n", mix (key, 9));
  return 0;
}
