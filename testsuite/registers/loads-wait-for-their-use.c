/* A load moves down to its use, but not past a store that may change it.
   { dg-each-options "-Oz" "-Os" } */

#define EACH(DO) DO (0) DO (1) DO (2) DO (3) DO (4) DO (5) DO (6) DO (7) DO (8) DO (9) DO (10) DO (11)
#define LOAD(i) int v##i = in[i] + (i % 2 ? -i : i + 1);
#define STORE(i) out[i] = v##i;

__attribute__ ((noipa)) void
apart (const int *restrict in, int *restrict out)
{
  EACH (LOAD) EACH (STORE)
}

__attribute__ ((noipa)) void
overlapping (const int *in, int *out)
{
  EACH (LOAD) EACH (STORE)
}

int
main (void)
{
  static int numbers[13], expected[12];
  for (int i = 0; i < 13; i++)
    numbers[i] = 100 * i;
  apart (numbers, expected);
  overlapping (numbers, numbers + 1);
  for (int i = 0; i < 12; i++)
    if (numbers[i + 1] != expected[i] || expected[i] != 100 * i + (i % 2 ? -i : i + 1))
      return 1;
  return 0;
}

/* { dg-final { scan-remark "closer to the use" on arm riscv } } */
/* { dg-final { smaller-than-plain on arm riscv } } */
/* { dg-final { same-code-with-debug } } */
