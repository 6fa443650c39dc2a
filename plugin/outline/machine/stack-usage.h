/* Keeps -fstack-usage an upper bound.  */

#pragma once

#include "outline/machine/code.h"

namespace peepx::machine
{

/* Copies ORIGINAL, the text of -fstack-usage, and adds to each function's
   figure the stack that its bodies need.  */
void write_stack_usage (FILE *out, std::string_view original,
                        const program &unit);

} // namespace peepx::machine
