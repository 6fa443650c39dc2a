/* An extension goes where a branch or the ABI shows that it does nothing, and
   stays where the value can wrap.
   { dg-each-options "-Oz" "-Os" }
   { dg-peepx disable=outline } */

int printf (const char *, ...);

#define KEEP __attribute__ ((noipa)) static

typedef unsigned char u8;
typedef unsigned short u16;

KEEP unsigned
use (u16 value)
{
  return value * 3;
}

KEEP unsigned
count_down (u16 *timer)
{
  u16 left = *timer;
  return left ? use (left - 1) + 1 : 7;
}

KEEP unsigned
count_down_and_wrap (u16 *timer)
{
  u16 left = *timer;
  return left != 1 ? use (left - 1) + 1 : 7;
}

KEEP unsigned
below_limit (u8 from, u8 limit)
{
  unsigned sum = 0;
  for (u8 i = from; i < limit; i++)
    sum += use (i);
  return sum;
}

KEEP unsigned
up_to_end (u8 from, u8 end)
{
  unsigned sum = 0;
  for (u8 i = from; i != end; i++)
    sum += use (i);
  return sum;
}

KEEP unsigned
past_the_end (void)
{
  unsigned sum = 0;
  for (u8 i = 0; i != 5; i += 3)
    sum += use (i);
  return sum;
}

KEEP unsigned
signed_bound (int value)
{
  return value < 1000 ? use (value) + 1 : 0;
}

KEEP signed char
narrow_result (int value)
{
  return value;
}

KEEP unsigned
from_result (int value)
{
  return use (narrow_result (value)) + 1;
}

int
main (void)
{
  static const int inputs[] = { 0, 1, 2, 127, 128, 254, 255, 256, 65535, -1 };
  for (int i = 0; i < 10; i++)
    {
      u16 timer = inputs[i];
      printf ("%u %u %u %u %u\n", count_down (&timer), count_down_and_wrap (&timer),
              past_the_end (), signed_bound (inputs[i]), from_result (inputs[i]));
      for (int j = 0; j < 10; j++)
        printf ("%u %u\n", below_limit (inputs[i], inputs[j]), up_to_end (inputs[i], inputs[j]));
    }
}

/* { dg-final { scan-remark ":23:.*applied drop-known-extension" on arm } } */
/* { dg-final { same-output-as-plain } } */
