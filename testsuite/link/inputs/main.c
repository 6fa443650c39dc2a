/* Prints a digest of what the other units compute, which each test compares with
   that of plain GCC's build.  */
#include "program.h"

int puts (const char *);

#ifdef WRAP
struct port *__real_claim (int);
struct port *__wrap_claim (int number) { return __real_claim (number + 1); }
#endif

#ifdef OVERRIDE
int note (int code, const char *text) { return code - text[1]; }
#endif

#ifdef COPY
/* It runs from an address of its own, where nothing else is near.  */
static int
run_copy (int *words)
{
  static __attribute__ ((aligned (4))) char copy[256];
  const volatile char *from = (const char *) ((unsigned long) wipe & ~3ul);
  for (int i = 0; i < 256; i++)
    copy[i] = from[i];
  __asm__ volatile ("" : : "r" (copy) : "memory");
  return ((int (*) (int *, int)) (copy + ((unsigned long) wipe & 3))) (words, 4);
}
#endif

int
main (void)
{
  static int words[4] = { 1, 2, 3, 4 };
  unsigned sum = address_in_a () != address_in_b ();
  for (int i = 0; i < 6; i++)
    {
      sum = sum * 31 + open_a (i);
      sum = sum * 31 + open_b (i + 1);
      sum = sum * 31 + open_c (i + 2);
      sum = sum * 31 + wrap_a (i);
      sum = sum * 31 + wrap_b (i);
      sum = sum * 31 + address_in_a () (i, 2);
      sum = sum * 31 + address_in_b () (i, 3);
      sum = sum * 31 + erase (words, 4);
      sum = sum * 31 + wipe (words, 3) + events;
    }
#ifdef COPY
  sum += run_copy (words);
#endif
  static char text[] = "sum ........";
  for (int i = 0; i < 8; i++)
    text[4 + i] = 'a' + (sum >> 4 * i & 15);
  puts (text);
  return 0;
}
