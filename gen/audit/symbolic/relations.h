// How rtxes and registers are related: what uses, sets or equals what, and what
// is live.  Registers are given by their numbers.

#pragma once

#include "audit/symbolic/scene.h"

namespace peepx::audit
{

// Whether X is known to be the same wherever it is evaluated.
bool is_fixed (rtx *x);

// Whether X is an operand that stands for a part of a parallel.
bool is_open_effect (rtx *x);

// The numbers of the registers that the `reg` X takes.
std::vector<term> registers_of (scene &s, rtx *x);

// Whether REGNO occurs anywhere in X.
term mentions (scene &s, rtx *x, const term &regno);

// Whether some `reg` in X starts at REGNO.
term names_register (scene &s, rtx *x, const term &regno);

// Whether X has an address with a side effect; on REGNO.
term steps (scene &s, rtx *x);
term steps (scene &s, rtx *x, const term &regno);

// Whether ADDRESS is one that the target has.
term is_legitimate (scene &s, rtx *address);

term has_volatile (scene &s, rtx *x);

// For the pattern of an insn, or a value.
term reads (scene &s, rtx *x, const term &regno);
term writes (scene &s, rtx *x, const term &regno);
term replaces (scene &s, rtx *x, const term &regno);

// Whether REGNO is read after the first DONE matched insns, before it is set.
term is_live (scene &s, std::size_t done, const term &regno);

term are_equal (scene &s, rtx *a, rtx *b);

} // namespace peepx::audit
