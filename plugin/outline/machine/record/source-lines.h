/* Gives each instruction the source line that GCC gave it, so that it can take
   that along into a body.  The lines are read from GCC's text and not from the
   RTL: the text has the assembler's file numbers, and covers instructions that
   merely continue the line before.  */

#pragma once

#include "support/gcc.h"

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* Follows the .file and .loc directives through the output of a whole unit.  */
class line_reader
{
public:
  /* The line of the instruction at OFFSET.  Offsets must not decrease.  Adds
     the files that it passes to UNIT.  */
  source_line line_at (program &unit, std::string_view output, size_t offset);

private:
  size_t cursor = 0;
  source_line current;
};

} // namespace peepx::machine
