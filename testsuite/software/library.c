/* Goes through the larger parts of a C library, and checks known answers.  */

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int
compare (const void *a, const void *b)
{
  return *(const int *) a - *(const int *) b;
}

static int
near (double a, double b)
{
  return fabs (a - b) <= 1e-12 * (1 + fabs (b));
}

int
main (void)
{
  char text[100];
  snprintf (text, sizeof text, "%-6s|%+05d|%#llx|%.3e|%g", "ab", 42, 1ULL << 40, 12345.678, 0.1);
  assert (!strcmp (text, "ab    |+0042|0x10000000000|1.235e+04|0.1"));

  for (double x = 1e-30; x < 1e30; x *= 7.3)
    {
      double back;
      snprintf (text, sizeof text, "%.17g", x);
      assert (strtod (text, 0) == x && sscanf (text, "%lf", &back) == 1 && back == x);
    }

  for (double x = 0.05; x < 1.5; x += 0.07)
    {
      assert (near (asin (sin (x)), x) && near (acos (cos (x)), x) && near (atan (tan (x)), x));
      assert (near (log (exp (x)), x) && near (asinh (sinh (x)), x) && near (pow (cbrt (x), 3), x));
      assert (near (erf (x) + erfc (x), 1) && near (tgamma (x + 1), x * tgamma (x)));
      assert (near (j1 (x) * y0 (x) - j0 (x) * y1 (x), 2 / (M_PI * x)));
    }

  int *numbers = 0;
  for (int i = 0; i < 1000; i++)
    {
      numbers = realloc (numbers, (i + 1) * sizeof *numbers);
      numbers[i] = i * 373 % 1000;
    }
  qsort (numbers, 1000, sizeof *numbers, compare);
  for (int i = 0; i < 1000; i++)
    assert (numbers[i] == i);
  free (numbers);

  time_t moment = 1000000000;
  strftime (text, sizeof text, "%a %F %T %j %U", gmtime (&moment));
  assert (!strcmp (text, "Sun 2001-09-09 01:46:40 252 36") && mktime (gmtime (&moment)) == moment);
  return 0;
}
