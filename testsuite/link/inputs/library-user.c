#include "check.h"

int jumps (int), chooses (int);

int
main (void)
{
  unsigned sum = jumps (5);
  for (int i = 0; i < 8; i++)
    sum = sum * 31 + chooses (i);
  return report (sum);
}
