/* Finds undefined symbols that a unit needs whatever the optimizers do, since
   a use is reached through conditions on values that GCC cannot know.  */

#pragma once

#include "outline/gimple/legality/statements.h"

namespace peepx::outline
{

/* What it takes to show that a symbol is needed.  */
enum class proof
{
  undecidable_path, /* A use that unknown values can steer control to.  */
  unconditional_use /* A use on every path through a function that stays.  */
};

/* By declaration.  */
using symbol_doubts = std::unordered_map<tree, proof>;

/* Takes out of DOUBTS each symbol for which the unit holds the proof asked.  */
void remove_needed_symbols (symbol_doubts &doubts, phase when);

} // namespace peepx::outline
