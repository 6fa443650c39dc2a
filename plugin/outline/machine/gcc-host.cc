#include "outline/machine/gcc-host.h"

#include <debug.h>

#include "outline/machine/code/assembly.h"
#include "outline/sharing/held-output.h"
#include "outline/sharing/range-checks.h"
#include "outline/sharing/sections.h"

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

std::vector<cgraph_node *>
gcc_host::nodes_of (const user_list &users) const
{
  std::vector<cgraph_node *> nodes;
  /* GCC has dropped the node of an __RTL function by now.  */
  for (routine_id user : users)
    nodes.push_back (cgraph_node::get_create (functions[user]));
  return nodes;
}

std::optional<std::string>
gcc_host::section_among (const user_list &users) const
{
  return sharing::section_among_users (nodes_of (users));
}

std::string
gcc_host::separate_section (const user_list &users, std::string_view name) const
{
  return sharing::separate_section (nodes_of (users), name);
}

bool
gcc_host::bodies_begin_sections () const
{
  return sharing::bodies_begin_sections ();
}

bool
gcc_host::may_use_comdat () const
{
  return sharing::may_use_comdat ();
}

std::string
gcc_host::placement_content (const user_list &users) const
{
  return sharing::placement_content (nodes_of (users));
}

std::string
gcc_host::content_name (std::string_view content) const
{
  return sharing::content_name (sharing::machine_body_kind, content);
}

bool
gcc_host::has_unwind_directives () const
{
  return dwarf2out_do_cfi_asm ();
}

/* GCC has no call for adding a range, but it claims every function that it is
   told of.  So it is told of an empty one, whose labels we then place.  */
range_labels
gcc_host::add_debug_range (const std::string &section_name)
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
  /* GCC lists a function by its labels only if it lies outside .text.  */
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
