/* A program with loops, a switch and many ways out.  */

int printf (const char *, ...);

struct node
{
  struct node *next;
  int key, weight;
};

static int trace;

__attribute__ ((noipa)) static int
note (int event)
{
  trace = (trace * 5 + event) % 1009;
  return event % 7 == 3;
}

__attribute__ ((noipa)) static int
find (struct node *list, int key)
{
  if (!list)
    return -1;
  for (struct node *at = list; at; at = at->next)
    if (at->key == key)
      {
        if (note (at->weight))
          return -2;
        if (at->next && note (at->next->key))
          break;
        return at->weight;
      }
  note (key);
  return -3;
}

__attribute__ ((noipa)) static int
parse (const char *text, struct node *list)
{
  int sum = 0;
  while (*text)
    {
      int c = *text++;
      switch (c)
        {
        case 'a':
          continue;
        case 'b':
          if (note (sum))
            goto fail;
          break;
        case 'c':
          while (*text == 'c')
            sum += note (*text++ + sum);
          break;
        case 'd':
          return sum;
        case 'e':
          sum += find (list, sum & 3);
          break;
        case 'f':
          if (!*text)
            goto fail;
          text++;
          continue;
        default:
          if (c > 'x')
            return -4;
        }
      if (++sum > 20)
        break;
    }
  return note (sum) + 100;
fail:
  note (9);
  return -5;
}

int
main (void)
{
  struct node third = { 0, 3, 8 }, second = { &third, 1, 3 },
              first = { &second, 2, 6 };
  unsigned hash = 0;
  for (int n = 0; n < 8 * 8 * 8 * 8; n++)
    {
      char text[5] = { 0 };
      for (int i = 0; i < 4; i++)
        text[i] = "abcdefgz"[n >> 3 * i & 7];
      hash = hash * 31 + parse (text, n % 5 ? &first : 0) + trace;
    }
  printf ("%x\n", hash);
}
