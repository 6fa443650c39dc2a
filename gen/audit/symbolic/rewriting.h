// Makes new rtxes from old ones, as GCC's helpers do.

#pragma once

#include "audit/symbolic/scene.h"

namespace peepx::audit
{

// Memory in MODE at ADDRESS, which is volatile if OLD is.
rtx *same_memory (scene &s, rtx *old, choice *mode, rtx *address);

// A copy of X with the register TO wherever it has the register FROM.
rtx *replaced (scene &s, rtx *x, rtx *from, rtx *to);

// How many bits of a value of INNER lie below its part in OUTER at BYTE.
unsigned bits_below (scene &s, choice *outer, choice *inner, unsigned byte);

// The part in OUTER at BYTE of X, which has the mode INNER.  That of a register
// is a register, and that of memory is memory.
rtx *part_of (scene &s, choice *outer, rtx *x, choice *inner, unsigned byte);

} // namespace peepx::audit
