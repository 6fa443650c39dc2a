int puts (const char *);

/* Prints NUMBER as the suite's programs do.  */
static int
report (unsigned number)
{
  static char text[] = "sum ........\n";
  for (int i = 11; i >= 4; i--, number >>= 4)
    text[i] = 'a' + (number & 15);
  return puts (text) < 0;
}
