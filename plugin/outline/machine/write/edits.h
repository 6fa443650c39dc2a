/* Changes to the text that GCC wrote, other than to its instructions.  */

#pragma once

#include <map>
#include <string>

namespace peepx::machine
{

struct text_edit
{
  size_t old_bytes;
  std::string text;
};

/* By their offsets.  No two overlap.  */
using text_edits = std::map<size_t, text_edit>;

} // namespace peepx::machine
