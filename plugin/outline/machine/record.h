/* Turns the function that GCC has just written out into a routine.  */

#pragma once

#include "outline/machine/frames.h"
#include "outline/machine/line-table.h"

namespace peepx::machine
{

/* Where the current function lies in GCC's output.  */
struct written_function
{
  std::string_view output;
  /* The offset of its first instruction, or of what leads up to that.  */
  size_t start = 0;
  /* The offset just past the text of each instruction.  */
  std::unordered_map<const rtx_insn *, size_t> ends;
  table_places tables;
};

/* Gives FUNCTION, whose domain is set, its code and its origin.  Returns how
   many instructions it made fences because the profile marks them hot.  */
unsigned record_function (program &unit, routine &function,
                          const written_function &written, line_reader &lines);

} // namespace peepx::machine
