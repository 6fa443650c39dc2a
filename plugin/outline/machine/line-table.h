/* Source lines for bodies.  A body's instructions take the lines of the copy
   that it was made from.  */

#pragma once

#include "outline/machine/code.h"

namespace peepx::machine
{

/* Where GCC's output gives each file its number.  */
struct text_range
{
  size_t begin, size;
};
using file_directives = std::map<uint32_t, text_range>;

/* Follows the .file and .loc directives through GCC's output.  */
class line_reader
{
public:
  /* The line of the instruction at OFFSET.  Offsets must not decrease.  */
  source_line line_at (std::string_view output, size_t offset);

  file_directives files;

private:
  size_t cursor = 0;
  source_line current;
};

/* The definitions of two labels.  */
struct range_labels
{
  std::string begin, end;
};

/* Has the unit's debug information claim the code between two new labels in
   SECTION: tools look for a line only in a unit that claims the address.  The
   labels are empty if there is no need for them.  */
range_labels add_debug_range (const std::string &section);

} // namespace peepx::machine
