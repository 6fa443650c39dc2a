#include "outline/machine/line-table.h"

#include <debug.h>

#include "outline/machine/assembly.h"
#include "outline/sharing/held-output.h"

namespace peepx::machine
{
namespace
{

/* The labels that GCC defines while it runs HOOKS.  The rest of what it writes
   is dropped.  */
std::string
labels_written_by (const std::function<void ()> &hooks)
{
  held_output written (asm_out_file);
  hooks ();
  std::string labels;
  for (std::string_view line : lines_of (written.text ()))
    if (!line.empty () && line.back () == ':')
      (labels += line) += '\n';
  written.release ();
  return labels;
}

/* GCC claims .text as a whole, unless it has to cut out a function.  */
bool
claims_all_of_text ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (TREE_ASM_WRITTEN (node->decl) && DECL_IGNORED_P (node->decl))
      return false;
  return true;
}

} // namespace

source_line
line_reader::line_at (std::string_view output, size_t offset)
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
        files.try_emplace (number (0),
                           text_range{ size_t (text.data () - output.data ()),
                                       text.size () + 1 });
    }
  cursor = offset;
  return current;
}

/* GCC has no call for adding a range, but it claims every function that it is
   told of.  So it is told of an empty one, whose labels we then place.  */
range_labels
add_debug_range (const std::string &section_name)
{
  if (debug_info_level == DINFO_LEVEL_NONE || !dwarf_debuginfo_p ()
      || (section_name == ".text" && claims_all_of_text ()))
    return {};
  tree stand_in = build_decl (
      BUILTINS_LOCATION, FUNCTION_DECL, get_identifier ("peepx.range"),
      build_function_type_list (void_type_node, NULL_TREE));
  SET_DECL_ASSEMBLER_NAME (stand_in, DECL_NAME (stand_in));
  DECL_RESULT (stand_in)
      = build_decl (BUILTINS_LOCATION, RESULT_DECL, NULL_TREE, void_type_node);
  TREE_STATIC (stand_in) = 1;
  set_decl_section_name (stand_in, ".text.peepx.range");
  section *const real_section = in_section;
  push_struct_function (stand_in);
  range_labels labels;
  labels.begin = labels_written_by ([&] {
    debug_hooks->begin_function (stand_in);
    dwarf2out_begin_prologue (0, 0, nullptr);
  });
  labels.end = labels_written_by ([] { dwarf2out_end_epilogue (0, nullptr); });
  pop_cfun ();
  cgraph_node::get (stand_in)->remove ();
  in_section = real_section;
  return labels;
}

} // namespace peepx::machine
