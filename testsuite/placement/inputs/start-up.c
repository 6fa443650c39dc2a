/* The constructor runs before RAM is filled.  */
#include "driver.c"

__attribute__ ((constructor)) void early (void) { port r = (port) 0x4000; UNLOCK (r); r[0] = 1; UNLOCK (r); }
