#include "station.h"

enum { radio = 0x70 };
enum { power, frequency, rate, queue, length, command };

void
start_radio (unsigned channel)
{
  bus_write (radio, power, 7);
  bus_write (radio, frequency, 40 + 2 * channel);
  bus_write (radio, rate, bus_read (radio, rate) | 4);
}

/* Returns the checksum.  */
unsigned
send_packet (const char *text)
{
  unsigned count = 0, sum = 0;
  for (; text[count]; count++)
    {
      bus_write (radio, queue, text[count]);
      sum = (sum * 31 + bus_read (radio, queue)) & 0xffff;
    }
  bus_write (radio, length, count);
  bus_write (radio, command, 1);
  return sum;
}
