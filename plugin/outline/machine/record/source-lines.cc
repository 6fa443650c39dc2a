#include "outline/machine/record/source-lines.h"

#include "outline/machine/code/assembly.h"

namespace peepx::machine
{

source_line
line_reader::line_at (program &unit, std::string_view output, size_t offset)
{
  if (debug_info_level == DINFO_LEVEL_NONE)
    return {};
  for (std::string_view text :
       lines_of (output.substr (cursor, offset - cursor)))
    {
      const bool is_row = begins_with (text, "\t.loc ");
      if (!is_row && !begins_with (text, "\t.file "))
        continue;
      const statement directive (text);
      const auto number = [&] (size_t i) -> uint32_t {
        return i < directive.operands.size ()
                   ? number_in (directive.operands[i]).value_or (0)
                   : 0;
      };
      if (is_row)
        current = { number (0), number (1), number (2) };
      else
        unit.source_files.try_emplace (
            number (0), file_directive{ size_t (text.data () - output.data ()),
                                        text.size () + 1 });
    }
  cursor = offset;
  return current;
}

} // namespace peepx::machine
