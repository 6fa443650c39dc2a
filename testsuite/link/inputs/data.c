/* Compiled twice, as PART 1 and 2.  */

#include "check.h"

#define SHARED __attribute__ ((noipa))
#define NAME(x, part) x##part
#define OF_PART(x, part) NAME (x, part)
#define OWN(x) OF_PART (x, PART)

static const short indexed[] = { 3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3 };
static const short compared[] = { 2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 0, 4, 5 };

static const struct { volatile int word[2]; } patched = { { 1, 2 } };

SHARED int OWN (look_up) (int i) { return indexed[i & 15] + patched.word[i & 1] + PART; }
SHARED const short *OWN (table) (void) { return compared; }
SHARED const char *OWN (ending) (void) { return PART == 1 ? "a long ending" : "ending"; }

extern int count;

#if PART == 1
int count, limit, *escaped, above, below;
static volatile char flag;
static volatile short half;
static volatile int first, second, either;

SHARED int
step (int x)
{
  flag += x;
  half -= x;
  above += below++;
  first += count++;
  second ^= limit += x;
  return first + second + flag + half;
}

/* One register holds the address of one variable or of another.  */
SHARED int
joins (int x)
{
  volatile int *chosen = x & 1 ? &either : &second;
  if (x & 2)
    step (x);
  *chosen += x;
  escaped = &limit;
  return either + first;
}

const char *const dropped_names[] = { "never needed", "kept", "nor this" };
SHARED const char *kept (void) { return "kept"; }
SHARED const char *greeting (void) { return "only here"; }
SHARED const char *greeting_too (void) { return "only here"; }
const char *const volatile stored = "only here", *const volatile other = "in the same section";
#else
extern int limit, *escaped;
/* The other part has global variables of these names.  */
static volatile int above = 70, below = 80;
extern const char *const volatile stored, *const volatile other;
int step (int), joins (int), look_up1 (int);
const short *table1 (void);
const char *ending1 (void), *greeting (void), *kept (void), *greeting_too (void);

int
main (void)
{
  unsigned sum = 0;
  for (int i = 0; i < 20; i++)
    sum = sum * 31 + step (i) + joins (i) + look_up1 (i) * look_up2 (i + 1) + count + limit + above++ + below++;
  sum += kept ()[2] + *escaped + greeting ()[5] + ending1 ()[3] + ending2 ()[3] + other[4];
  return report (sum) || table1 () == table2 () || greeting () != stored || greeting_too () != stored;
}
#endif
