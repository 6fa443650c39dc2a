/* Finds undefined symbols that a unit needs whatever the optimizers do, since
   a use is reached through conditions on values that GCC cannot know.  */

#pragma once

#include "outline/gimple/rules.h"

namespace peepx::outline
{

/* What it takes to show that a symbol is needed.  */
enum class proof
{
  undecidable_path,
  unconditional_use
};

/* By declaration.  */
using symbol_doubts = std::unordered_map<tree, proof>;

void remove_needed_symbols (symbol_doubts &doubts, phase when);

/* Whether GCC compiles NODE for callers that it knows nothing of.  */
bool is_always_emitted (cgraph_node *node);

} // namespace peepx::outline
