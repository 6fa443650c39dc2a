#include <stdio.h>

#include "station.h"

struct bus bus;

int
main (void)
{
  char packet[40], line[64];
  start_sensors ();
  start_radio (11);
  snprintf (packet, sizeof packet, "%d C, %d hPa, %d%%", read_temperature (), read_pressure (), read_humidity ());
  snprintf (line, sizeof line, "sent %s (checksum %04x)\n", packet, send_packet (packet));
  print (line);
  return bus.errors;
}
