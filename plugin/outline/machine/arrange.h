/* Reorders independent instructions so that more of them repeat.  */

#pragma once

#include "outline/machine/code.h"

namespace peepx::machine
{

void arrange_repeats (program &unit);

} // namespace peepx::machine
