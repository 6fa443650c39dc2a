/* Work for every pass, for the suites that test what the passes share.  */

volatile unsigned status, control, errors;

#define STEP(name, mask)                                   \
  __attribute__ ((noinline)) unsigned name (unsigned *log) \
  {                                                        \
    log[mask & 3] += mask;                                 \
    if (status == mask * 9)                                \
      log[mask % 3] = errors << mask % 5;                  \
    log[0] += status * 77;                                 \
    log[1] ^= control + log[0];                            \
    log[2] -= errors | log[1];                             \
    control = log[2] + log[3];                             \
    errors = log[1] * log[0] + 12345;                      \
    return status & mask;                                  \
  }

STEP (start_clock, 1)
STEP (start_radio, 2)
STEP (start_timer, 4)
STEP (start_flash, 8)

__attribute__ ((noipa)) void
product (int n, const float *a, const float *b, float *c)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

__attribute__ ((noipa)) void
scatter (int n, const int *where, float *c)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[where[j] * n + i] += 1;
}

typedef int lanes __attribute__ ((vector_size (16)));

__attribute__ ((noipa)) int
mix (int x, int y)
{
  lanes v = { x, y, x + y, x - y };
  for (int i = 0; i < y; i++)
    v = v * v + x;
  return v[1];
}

int
main (void)
{
  enum { n = 70 };
  static float a[n * n], c[n * n];
  unsigned log[4] = { 1, 2, 3, 4 };
  for (int i = 0; i < n * n; i++)
    a[i] = i / n == i % n ? 2 : 0;
  product (n, a, a, c);
  status = 5;
  return start_clock (log) + start_radio (log) + start_timer (log) + start_flash (log) != 5
         || c[n + 1] != 4 || c[n] != 0 || mix (1, 2) != 26;
}
