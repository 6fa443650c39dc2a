/* Functions that keep more values than there are short registers, across
   calls, branches and loops, in every width.  */

#define KEEP __attribute__ ((noipa))

struct link
{
  struct link *next;
  unsigned short length, flags;
  unsigned char kind;
  unsigned total;
  unsigned long long stamp;
};

static unsigned trace;

KEEP unsigned
note (unsigned value)
{
  return trace = trace * 31 + value;
}

KEEP unsigned long long
blend (unsigned long long a, unsigned long long b)
{
  return a * 3 + (b >> 7);
}

KEEP unsigned
walk (struct link *first, struct link *other, unsigned limit, unsigned step,
      unsigned mask, unsigned char kind, unsigned bias)
{
  unsigned short room = limit;
  unsigned sum = 0, count = 0, skipped = 0, peak = 0;
  for (struct link *each = first; each; each = each->next)
    {
      unsigned class = each->flags & 48;
      if (class == 32)
        sum += note (each->length + bias);
      else if (class == 16)
        skipped += note (mask) & mask;
      else if (class == 0 && each->kind == kind)
        room -= each->length < room ? each->length : room;
      if (note (step) & 4)
        {
          other->total += each->length;
          other->flags ^= each->flags;
          other->length += step;
          other->kind = kind;
        }
      if (each->total > peak)
        peak = each->total + bias;
      each->stamp = blend (other->stamp, each->stamp);
      other->stamp = each->stamp;
      count += step;
    }
  note (room);
  note (peak);
  return sum ^ count * skipped ^ (mask & limit) ^ bias;
}

KEEP int
rotate (int a, int b, int c, int d, int turns)
{
  while (turns-- > 0)
    {
      int old = a;
      a = b, b = c, c = d;
      d = turns & 1 ? old : note (old) & 255;
    }
  return a + 3 * b + 5 * c + 7 * d;
}

static unsigned
exercise (void)
{
  static struct link links[9];
  for (unsigned i = 0; i < 9; i++)
    links[i] = (struct link){ i < 7 ? &links[i + 1] : 0, 100 * i + 3, 13 * i,
                              i % 3, 77 * i % 100, 0x123456789ull * i };
  for (unsigned i = 0; i < 5; i++)
    {
      note (walk (links + i, links + 8, 700 * i, i + 1, 0xf0f, i % 3, 9 - i));
      note (rotate (i, 2, 3, 4, i + 2));
    }
  return note (links[8].total + links[8].flags + (links[8].stamp >> 20));
}
