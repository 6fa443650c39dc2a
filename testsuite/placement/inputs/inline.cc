/* Inline functions, which have sections of their own, beside ordinary ones.  */
#include "../nor.h"

typedef volatile unsigned *port;
extern "C" {
__attribute__ ((noinline)) inline void nor_wipe (port r) { UNLOCK (r); r[6] = 9; }
__attribute__ ((noinline)) inline void nor_lock (port r) { UNLOCK (r); r[5] = r[0]; }
void (*routines[]) (port) = { nor_wipe, nor_lock };
int nor_erase (port r, unsigned a) { UNLOCK (r); r[5] = a; return r[7]; }
void nor_put (port r, unsigned *p) { UNLOCK (r); *p = r[1]; }
}
