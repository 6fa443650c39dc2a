/* GCC takes `command' to be no larger than its call, and inlines it.  */

#ifndef PLACE
#define PLACE
#endif

extern void wait (void);

static void
command (long code, long block)
{
  *(volatile long *) 0x40123458 = code;
  *(volatile long *) 0x50654328 = block;
  *(volatile long *) 0x60717178 = 0x1234567;
}

PLACE void
nor_erase (long block)
{
  command (1, block), wait (), command (2, block), wait ();
  command (3, block), wait (), command (4, block), wait ();
  command (5, block), wait (), command (6, block), wait ();
  command (7, block), wait (), command (8, block), wait ();
  command (9, block), wait (), command (10, block), wait ();
  command (11, block), wait (), command (12, block), wait ();
}
