// GCC has one spelling for each operation, and a rule may use another.
//
//     a rule says             GCC has
//     mem(p + j)              (mem p), if j is 0
//     x - k                   (plus x -k)
//     p + j + 4               (plus p j+4)
//     mem(p + (i << n))       (mem (plus (mult i 2^n) p)), or no mult if n is 0
//     x * 8 + y               (plus (ashift x 3) y)
//
// A matcher reads GCC's rtx in the rule's spelling, and what the rule emits is
// put back into GCC's.  Each step is an identity in wrapping arithmetic, so the
// proof of the rule holds for it.

#pragma once

#include "support/gcc.h"

namespace peepx::rules
{

// Each of these gives an rtx with the value of X: a new one of the form that it
// names if X can be read so, and otherwise X.

// (plus BASE CONSTANT), where the constant may be 0.
rtx with_offset (rtx x);
// (plus (plus BASE CONSTANT) ADDEND).
rtx with_addend (rtx x, HOST_WIDE_INT addend);
// (mult INDEX CONSTANT) or (ashift INDEX CONSTANT), where the scale may be 1.
rtx with_scale (rtx x);
// (CODE VALUE CONSTANT), for MINUS, MULT or ASHIFT.
rtx read_as (rtx_code code, rtx x);

// Puts the pattern of INSN, which is not yet in the function, into the first
// spelling that IS_VALID accepts, if there is one.
void respell (rtx_insn *insn, bool (*is_valid) (rtx_insn *));

} // namespace peepx::rules
