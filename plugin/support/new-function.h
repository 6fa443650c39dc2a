/* Adding a function to the unit, and working inside another one.  */

#pragma once

#include "support/gcc.h"

namespace peepx
{

/* While it lives, FNDECL is the current function and its options hold.  */
class function_scope
{
public:
  explicit function_scope (tree fndecl)
  {
    push_cfun (DECL_STRUCT_FUNCTION (fndecl));
  }
  function_scope (const function_scope &) = delete;
  ~function_scope () { pop_cfun (); }
};

/* The section that the author gave NODE, or null.  */
const char *chosen_section (const cgraph_node *node);

/* Puts NODE into SECTION, which does not count as its author's choice.  */
void place_in_section (cgraph_node *node, const std::string &section);
bool was_placed (const cgraph_node *node);

/* False if that section is part of a COMDAT group, and so takes no others.  */
bool can_share_section (cgraph_node *node);

/* Declares a static function NAME with the options and the section of MODEL,
   and gives it a body in SSA form: one empty block that leads to the exit and
   runs COUNT times.  No function may be current.  */
tree start_function (const std::string &name, tree result_type,
                     const std::vector<tree> &parameter_types, tree model,
                     profile_count count);

/* The value that PARAMETER of the current function has on entry.  */
tree parameter_value (tree parameter);

/* Enters the current function, now complete, into the call graph.  */
void finish_function ();

} // namespace peepx
