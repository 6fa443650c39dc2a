/* Answers the questions of write/host.h from GCC's symbol table.  */

#pragma once

#include "support/gcc.h"

#include "outline/machine/write/host.h"
#include "outline/sharing/names.h"

namespace peepx::machine
{

/* It may be used only once GCC has written every function.  */
class gcc_host : public host
{
public:
  /* FUNCTIONS has the declaration of each function, by its routine_id.  */
  explicit gcc_host (const std::vector<tree> &functions) : functions (functions)
  {
  }

  std::optional<std::string> section_among (const user_list &) const override;
  std::string separate_section (const user_list &,
                                std::string_view name) const override;
  bool bodies_begin_sections () const override;
  std::string local_name () override { return namer.next (); }
  bool may_use_comdat () const override;
  std::string placement_content (const user_list &) const override;
  std::string content_name (std::string_view content) const override;
  bool has_unwind_directives () const override;
  range_labels add_debug_range (const std::string &section) override;

private:
  std::vector<cgraph_node *> nodes_of (const user_list &) const;

  const std::vector<tree> &functions;
  sharing::local_namer namer{ sharing::machine_body_kind };
};

} // namespace peepx::machine
