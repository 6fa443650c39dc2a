/* Start-up: copies code and data to RAM, runs, and exits by semihosting.  */

extern volatile char data_start[], data_end[], data_image[];
int main (void);
__attribute__ ((long_call)) unsigned write_pages (volatile unsigned *port);

void
reset (void)
{
  for (int i = 0; i < data_end - data_start; i++)
    data_start[i] = data_image[i];
  unsigned port[4] = { 1, 2, 3, 4 };
  int failed = main () || write_pages (port) == 0;

  register int operation __asm__ ("r0") = 0x18;
  register int reason __asm__ ("r1") = failed ? 0x20023 : 0x20026;
  __asm__ volatile ("bkpt 0xab" : : "r"(operation), "r"(reason));
}

__attribute__ ((section (".vectors"), used)) static void (*const vector) (void) = reset;
