/* Finds undefined symbols that a unit needs whatever the optimizers do, since a
   use is reached through conditions on values that GCC cannot know:

       void step (int event)
       {
         if (event == 3) on_three ();          needed: any caller may pass 3
         if (event * 2 == 7) impossible ();    in doubt: GCC may see through it
       }

   A symbol that is needed anyway must exist, so hiding a fact from one of its
   other uses does no harm.  Most symbols are cleared in this way.  */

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
