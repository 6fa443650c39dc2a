#include "program.h"

OPEN (open_a, 11)
MIX (mix_a)
static __attribute__ ((noinline)) MIX (private_mix)
FILL (erase, 1)
FILL (wipe, 2)

int (*address_in_a (void)) (int, int) { return private_mix; }
KEEP int wrap_a (int x) { return mix_a (x, 3); }
