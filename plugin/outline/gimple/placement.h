/* Puts the bodies of the GIMPLE outliner where their users are.  Inlining moves
   the calls of an early body, so this is settled afterwards.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* Inlines an early body again wherever its call has ended up in a function that
   must not use it: one that is exempt, perhaps only since the link, or that
   lies in another family of sections.  Runs just after GCC's inliner.  */
void undo_misplaced_calls ();

/* The functions of the unit, but for bodies, as GCC would write them now.  */
std::vector<cgraph_node *> output_order ();

/* Gives each body its section, and has GCC write the FUNCTIONS in their order.
   A body comes just before its first user, which can then rely on the registers
   that it leaves alone.  But it never opens a section that it shares with them:
   a boot ROM enters at the first byte.  */
void place_bodies (const std::vector<cgraph_node *> &functions);

} // namespace peepx::outline
