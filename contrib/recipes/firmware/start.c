/* Start-up, and output and exit by semihosting.  */

#include <string.h>

#include "station.h"

extern char data_start[], data_end[], data_image[], end[];
int main (void);

static void
ask_host (int operation, const void *argument)
{
  register int r0 __asm__ ("r0") = operation;
  register const void *r1 __asm__ ("r1") = argument;
  __asm__ volatile ("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void
print (const char *text)
{
  ask_host (4, text);
}

/* There is no heap.  */
void *
_sbrk (int bytes)
{
  return (void *) -1;
}

void
reset (void)
{
  memcpy (data_start, data_image, data_end - data_start);
  memset (data_end, 0, end - data_end);
  ask_host (0x18, (void *) (main () ? 0x20023 : 0x20026));
}

__attribute__ ((section (".vectors"), used)) static void (*const vector) (void) = reset;
