/* A prebuilt member.  The functions that the program does not use lie first,
   between the others and last, and one of them alone needs another member.  */

int elsewhere (int);
volatile int sink;

int
unused_first (int x)
{
  for (int i = 0; i < x; i++)
    sink = elsewhere (i) * 0x12345; /* LOST */
  return sink;
}

static __attribute__ ((noinline)) int
triple (int x)
{
  int product = x * 3;
  sink = product;
  return product + 0x1234567; /* TRIPLE */
}

static __attribute__ ((noinline)) int
unused_local (int x)
{
  return sink = x * 77;
}

int
unused_between (int x)
{
  return unused_local (x) + triple (x);
}

int
jumps (int x)
{
  return triple (x + 1);
}

static int
by_pointer (int x)
{
  return x - 9;
}

int (*hook) (int) = by_pointer;

int
named_by_script (int x)
{
  return x + 100;
}

int
chooses (int x)
{
  int kept = x * 5;
  switch (x)
    {
    case 0: sink = 4; break;
    case 1: sink += 7; break;
    case 2: sink ^= triple (x); break; /* CALL */
    case 3: sink = hook (x); break;
    case 4: sink <<= 2; break;
    case 5: sink -= 11; break;
    case 6: sink |= 64; break;
    }
  return sink + kept;
}

int
unused_last (void)
{
  return sink + 1;
}
