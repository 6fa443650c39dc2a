// GCC has one spelling for each operation, and a rule may use another.
//
//     a rule says             GCC has
//     x < y                   y > x
//     x < k                   x <= k - 1
//     x > 0, unsigned         x != 0
//     x >= 1 << 31, unsigned  (int) x < 0
//     c ? a : b               !c ? b : a, or a branch and a PHI
//     x < y ? x : y           MIN_EXPR; likewise MAX_EXPR and ABS_EXPR
//     c ? 1 : 0               (int) c
//     x - k                   x + -k
//     x + x                   x * 2
//     x / 8, x % 8, unsigned  x >> 3, x & 7
//     lrotate(x, k)           x r>> bits - k
//     convert(convert.u8(x))  x & 255
//     convert(x) & k          (int) (x & k); likewise |, ^ and >>
//     convert(x) < k          x < k, in the narrow type
//
// A reading is an expression in the rule's spelling.  It has the value of what
// GCC has, and is defined wherever that is, so the rule's proof holds for it.

#pragma once

#include "support/gcc.h"

namespace peepx::rules
{

// A rule for just any select is not meant for each minimum and conversion.
enum class folded_selects
{
  ignored,
  unfolded
};

// The ways to read VALUE as an operation CODE, the plainest first.
std::vector<tree> readings_of (tree value, tree_code code, folded_selects);

// The comparison VALUE in TYPE, if that holds the values of its own type.
tree compared_in (tree type, tree value);

} // namespace peepx::rules
