/* Exits with 0, unless the peephole at sh.md:10673 of GCC 12 fires.  */

static char *slot[3];

__attribute__ ((noipa)) char *
fetch (void)
{
  return (char *) &slot[1] - 1;
}

/* Makes the word after P, or after what fetch gives, point to itself.  */
__attribute__ ((noipa)) void
point_to_self (char *p, int needs_fetch)
{
  if (needs_fetch)
    p = fetch ();
  p += 1;
  *(char **) p = p;
}

int
main (void)
{
  point_to_self (0, 1);
  return slot[1] != (char *) &slot[1];
}

/* For -nostdlib.  */
void
_start (void)
{
  register int status asm ("r4") = main ();
  register int exit_call asm ("r3") = 1;
  asm volatile ("trapa #31" : : "r" (status), "r" (exit_call));
}
