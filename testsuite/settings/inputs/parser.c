/* More values are live than there are registers, so flags matter.  */

struct reader { const unsigned char *at; long sum; };

__attribute__ ((noipa)) long
take (struct reader *from, long weight)
{
  from->sum += *from->at * weight;
  return *from->at++;
}

static const unsigned char widths[] = { 3, 1, 4, 1, 5, 2, 2, 6 };

/* GCC does not foresee that each call folds to a constant.  */
static long
steps (int kind)
{
  const int first = widths[kind], second = widths[first], third = widths[second];
  return (first + 3) * (second ^ 5) + (third | first) * (second - third) + (first << third);
}

static void
parse_field (struct reader *from)
{
  const long a = take (from, 1), b = take (from, a), c = take (from, b), d = take (from, c);
  const long e = take (from, a + d), f = take (from, b + e);
#define STEP(n) take (from, take (from, a + n) + take (from, b - n) + take (from, (c ^ d) + n) + e * n + f);
  STEP (1) STEP (3) STEP (7)
}

long
parse (struct reader *from, long a, long b, long c)
{
  char name[1500];
  struct reader inner = { (unsigned char *) name, 0 };
  const long d = take (from, a), e = take (from, b), f = take (from, c), g = take (from, d), h = take (from, e);
  for (int i = 0; i < 4; i++)
    {
      name[i] = take (from, a + b + c + d + e + f + g + h + i);
      if (name[i] & 1)
        parse_field (from);
      take (&inner, a), take (from, b), take (from, c), take (from, d);
      take (from, e), take (from, f), take (from, g), take (from, h);
    }
  return from->sum * steps (0) + inner.sum * steps (1) + steps (2);
}
