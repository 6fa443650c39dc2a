#include "program.h"

OPEN (open_b, 12)
MIX (mix_b)
static __attribute__ ((noinline)) MIX (private_mix)

int (*address_in_b (void)) (int, int) { return private_mix; }
KEEP int wrap_b (int x) { return mix_b (x, 5); }
