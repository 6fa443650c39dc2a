/* The program sets up its pins and blinks a few times.  */

#include <stdlib.h>

#include "devices.h"

void firmware_main (void);

int
main (void)
{
  trace_devices ("main", firmware_main, 40);
  exit (0);
}
