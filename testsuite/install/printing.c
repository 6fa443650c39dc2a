/* Uses what firmware commonly takes from its C library.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int
compare (const void *one, const void *other)
{
  return *(const int *) one - *(const int *) other;
}

int
main (void)
{
  char text[] = "12 -7 99 0 -40 5", *line = malloc (80);
  int numbers[6], count = 0;
  for (char *word = strtok (text, " "); word; word = strtok (NULL, " "))
    numbers[count++] = strtol (word, NULL, 10);
  qsort (numbers, count, sizeof *numbers, compare);
  printf ("sorted:");
  for (int i = 0; i < count; i++)
    printf (" %d", numbers[i]);
  snprintf (line, 80, "[%-6s|%+5d|%#x|%08lu|%c|%.3s]", "ab", 42, 255, 123456ul, 'z', "truncated");
  printf ("\n%s\n", line);
  free (line);
  return 0;
}
