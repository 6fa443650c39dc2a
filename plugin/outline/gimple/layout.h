/* The order in which the blocks of a function are listed.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* The blocks of the current function in a reverse postorder that keeps loops
   and the arms of a condition together, the shorter arm first.  Needs
   dominators.  */
std::vector<basic_block> structural_order ();

/* Whether STMT stands for any code or value.  */
bool is_real (gimple *stmt);

/* Whether NODE has statements, and those are in SSA form.  */
bool has_ssa_body (cgraph_node *node);

} // namespace peepx::outline
