/* The program that each recipe builds.  Its checks repeat, as those of real
   firmware do, so the plugin has something to share.  */

#ifndef __PEEPX__
#error "the build did not load the plugin"
#endif

volatile unsigned status, control, errors;

#define STEP(name, mask)                                  \
  __attribute__ ((noinline)) unsigned name (unsigned *log) \
  {                                                       \
    log[0] += status * 77;                                \
    log[1] ^= control + log[0];                           \
    log[2] -= errors | log[1];                            \
    control = log[2] + log[3];                            \
    return status & mask;                                 \
  }

STEP (start_clock, 1)
STEP (start_radio, 2)
STEP (start_timer, 4)
STEP (start_flash, 8)

int
main (void)
{
  unsigned log[4] = { 1, 2, 3, 4 };
  status = 5;
  return start_clock (log) + start_radio (log) + start_timer (log) + start_flash (log) != 5;
}
