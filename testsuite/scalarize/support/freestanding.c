/* Just enough of a C library to run a test on big-endian AArch64 Linux, for
   which Debian has none.  */

#include <stddef.h>

int main (void);

static long
system_call (long number, long first, const void *second, long third)
{
  register long x8 __asm__ ("x8") = number;
  register long x0 __asm__ ("x0") = first;
  register const void *x1 __asm__ ("x1") = second;
  register long x2 __asm__ ("x2") = third;
  __asm__ volatile ("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}

enum
{
  WRITE = 64,
  EXIT = 93
};

void
_start (void)
{
  system_call (EXIT, main (), NULL, 0);
}

void
abort (void)
{
  system_call (EXIT, 1, NULL, 0);
}

/* Prints one number in hexadecimal, whatever the format.  */
int
printf (const char *format, unsigned number)
{
  char text[9] = { [8] = '\n' };
  (void) format;
  for (int i = 0; i < 8; i++)
    text[i] = "0123456789abcdef"[number >> (28 - 4 * i) & 15];
  return system_call (WRITE, 1, text, sizeof text);
}

void *
memcpy (void *to, const void *from, size_t size)
{
  for (size_t i = 0; i < size; i++)
    ((char *) to)[i] = ((const char *) from)[i];
  return to;
}

void *
memset (void *to, int byte, size_t size)
{
  for (size_t i = 0; i < size; i++)
    ((char *) to)[i] = byte;
  return to;
}

int
memcmp (const void *a, const void *b, size_t size)
{
  const unsigned char *x = a, *y = b;
  for (size_t i = 0; i < size; i++)
    if (x[i] != y[i])
      return x[i] - y[i];
  return 0;
}
