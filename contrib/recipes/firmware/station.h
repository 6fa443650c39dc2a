/* The station's bus, written as vendors write such headers.  qemu has no such
   devices, so their registers are ordinary memory.  */

#include <stdint.h>

struct bus
{
  volatile uint32_t control, address, data, status, errors;
  volatile uint8_t cells[256];
};

extern struct bus bus;

#define INLINE static inline __attribute__ ((always_inline))

INLINE void
bus_select (unsigned device, unsigned cell)
{
  for (int tries = 1000; bus.status & 1; tries--)
    if (tries == 0)
      {
        bus.errors++;
        break;
      }
  bus.control = (bus.control & ~0x7f00u) | device << 8;
  bus.address = (device + cell) & 255;
  bus.control |= 1;
}

INLINE void
bus_release (void)
{
  bus.control &= ~1u;
  bus.errors += bus.status >> 4 & 1;
}

INLINE void
bus_write (unsigned device, unsigned cell, unsigned value)
{
  bus_select (device, cell);
  bus.cells[bus.address] = bus.data = value;
  bus_release ();
}

INLINE unsigned
bus_read (unsigned device, unsigned cell)
{
  bus_select (device, cell);
  unsigned value = bus.data = bus.cells[bus.address];
  bus_release ();
  return value;
}

void start_sensors (void), start_radio (unsigned channel);
int read_temperature (void), read_pressure (void), read_humidity (void);
unsigned send_packet (const char *text);
void print (const char *text);
