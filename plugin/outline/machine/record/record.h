/* Turns the function that GCC has just written out into a routine.  */

#pragma once

#include "outline/machine/record/source-lines.h"
#include "outline/machine/record/unwind-notes.h"
#include "outline/sharing/time-shares.h"

namespace peepx::machine
{

/* Where the current function lies in GCC's output.  The pass fills this in from
   its hooks while GCC writes.  */
struct written_function
{
  /* The unit's text so far.  */
  std::string_view output;
  /* The offset of its first instruction, or of what leads up to that.  */
  size_t start = 0;
  /* The offset just past the text of each instruction.  One that is missing
     here has no text, or is a plain asm.  */
  std::unordered_map<const rtx_insn *, size_t> ends;
  table_places tables;
  /* From when the function still had a flow graph.  */
  sharing::block_shares shares;
};

/* Gives FUNCTION, whose domain is that of MACHINE, its code and its origin.  It
   must run right after GCC's `final' pass, and changes no RTL.  Returns how
   many instructions it made fences because the profile marks them hot.  */
unsigned record_function (program &unit, routine &function,
                          const back_end &machine,
                          const written_function &written, line_reader &lines);

} // namespace peepx::machine
