#include "station.h"

enum { thermometer = 0x10, barometer = 0x30, hygrometer = 0x50 };
enum { mode, gain, high_byte, low_byte };

void
start_sensors (void)
{
  bus_write (thermometer, gain, 3);
  bus_write (thermometer, low_byte, 61);
  bus_write (barometer, high_byte, 3);
  bus_write (barometer, low_byte, 245);
  bus_write (hygrometer, low_byte, 120);
}

int
read_temperature (void)
{
  bus_write (thermometer, mode, 1);
  return bus_read (thermometer, low_byte) - 40;
}

int
read_pressure (void)
{
  bus_write (barometer, mode, 1);
  unsigned high = bus_read (barometer, high_byte);
  return high << 8 | bus_read (barometer, low_byte);
}

int
read_humidity (void)
{
  bus_write (hygrometer, mode, 2);
  return bus_read (hygrometer, low_byte) * 100 / 255;
}
