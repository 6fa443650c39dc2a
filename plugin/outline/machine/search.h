/* Finds repeated code, and moves what pays into bodies.  */

#pragma once

#include "outline/machine/code.h"

namespace peepx::machine
{

void outline_repeats (program &unit);

} // namespace peepx::machine
