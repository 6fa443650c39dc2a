// GCC writes an address with the offset 0 as its base alone, so a rule that
// says mem(p + k) needs a second pattern for that case.

#pragma once

#include "emit/peephole.h"

namespace peepx
{

// For each constant operand that PATTERN matches only as the offset of an
// address, the same pattern with 0 in its place.
std::vector<peephole> patterns_without_offset (const peephole &pattern);

} // namespace peepx
