#include "program.h"

volatile int events;
struct port ports[4];

OPEN (open_c, 13)

KEEP struct port *
claim (int number)
{
  return &ports[number & 3];
}

__attribute__ ((weak)) int
note (int code, const char *text)
{
  events = events + 2;
  return code + text[0];
}
