/* Only the loop optimizers show that these calls are never made.  */
/* { dg-options "-Oz" } */
/* { dg-peepx effort=2 } */

void exists_nowhere (void);
__attribute__ ((error ("out of range"))) void out_of_range (int);

static const int sizes[] = { 3, 9, 4, 8 };

__attribute__ ((noipa)) void
check_at_link_time (void)
{
  for (int i = 0; i < 4; i++)
    if (sizes[i] > 9)
      exists_nowhere ();
}

__attribute__ ((noipa)) void
check_at_compile_time (void)
{
  for (int i = 0; i < 4; i++)
    if (sizes[i] > 9)
      out_of_range (i);
}

int
main (void)
{
  check_at_link_time ();
  check_at_compile_time ();
  return 0;
}
