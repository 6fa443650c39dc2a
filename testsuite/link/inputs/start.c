/* Start-up and output for a board, by semihosting.  It needs no library, so a
   compiler for Linux can build it too.  */

int main (void);
extern int data_start[], data_end[], data_image[], stack_top[];

static void
ask_host (int request, const void *argument)
{
#ifdef __riscv
  register int a0 __asm__ ("a0") = request;
  register const void *a1 __asm__ ("a1") = argument;
  __asm__ volatile (".balign 16; .option push; .option norvc\n"
                    "slli zero, zero, 31; ebreak; srai zero, zero, 7; .option pop"
                    : "+r" (a0) : "r" (a1) : "memory");
#else
  register int r0 __asm__ ("r0") = request;
  register const void *r1 __asm__ ("r1") = argument;
  __asm__ volatile ("bkpt 0xab" : "+r" (r0) : "r" (r1) : "memory");
#endif
}

int
puts (const char *text)
{
  ask_host (4, text);
  return 0;
}

__attribute__ ((used)) void
reset (void)
{
  for (volatile int *word = data_start; word < data_end; word++)
    *word = data_image[word - data_start];
  ask_host (0x18, (void *) (main () == 0 ? 0x20026 : 0x20023));
}

#ifdef __riscv
__asm__ (".section .vectors, \"ax\"; lla sp, stack_top; tail reset; .previous");
#else
__attribute__ ((used, section (".vectors"))) void *const table[] = { stack_top, reset };
#endif
