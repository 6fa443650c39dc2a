/* The unit repeats itself, but the program uses one copy.  */
#include "program.h"

int puts (const char *);

FILL (first, 1)
FILL (second, 2)
FILL (third, 3)

int
main (void)
{
  static int words[2] = { 5, 6 };
  puts (second (words, 2) ? "sum yes" : "sum no");
  return 0;
}
