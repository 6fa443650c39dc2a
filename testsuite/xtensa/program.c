/* Work for each GIMPLE pass, with no library: Debian's libgcc leaves division
   and floating point to the chip's ROM.  Exits with a digest of its results.  */

static volatile unsigned status = 5, control, errors;

#define STEP(name, mask)                                          \
  __attribute__ ((noinline)) static unsigned name (unsigned *log) \
  {                                                               \
    if (status == mask * 9)                                       \
      log[mask % 3] = errors << mask % 5;                         \
    log[0] += status * 77 + mask;                                 \
    log[1] ^= control + log[0];                                   \
    log[2] -= errors | log[1];                                    \
    control = log[2] + log[3];                                    \
    errors = log[1] * log[0] + 12345;                             \
    return status & mask;                                         \
  }

STEP (start_clock, 1)
STEP (start_radio, 2)
STEP (start_timer, 4)
STEP (start_flash, 8)

typedef unsigned lanes __attribute__ ((vector_size (16)));

__attribute__ ((noipa)) static unsigned
mix (unsigned x, unsigned y)
{
  lanes v = { x, y, x + y, x - y };
  for (unsigned i = 0; i < y; i++)
    v = v * v + x;
  return v[1];
}

__attribute__ ((noipa)) static unsigned
look_up (unsigned row)
{
  return 0x9e3779b9 >> ((row & 15) + 12);
}

void
_start (void)
{
  unsigned log[4];
  for (int i = 0; i < 4; i++)
    log[i] = status + i;
  unsigned digest = start_clock (log);
  digest += start_radio (log);
  digest += start_timer (log);
  digest += start_flash (log);
  digest += log[2] + errors + mix (log[1], 3) + look_up (log[0]);

  register int linux_exit __asm__ ("a2") = 118;
  register int value __asm__ ("a6") = (digest ^ digest >> 11 ^ digest >> 22) & 63;
  __asm__ volatile ("syscall" : : "r"(linux_exit), "r"(value));
}
