/* Some programs link only because GCC removes a call:

       if (sizeof *p != size_of (kind)) wrong_size ();     (defined nowhere)

   A body made before inlining hides values, ranges and the contents of memory
   from the optimizers, and could keep such a call alive.  So the early stages
   stay out of all code whose facts may reach one.  */

#pragma once

#include "outline/gimple/rules.h"

namespace peepx::outline
{

/* The functions that name a symbol which may exist nowhere, and those that
   inlining or cloning may join to them.  */
std::unordered_set<cgraph_node *> may_decide_link_checks (phase when);

/* Likewise, GCC keeps quiet about

       if (at) value = parse (at);  ...  return at ? value : -1;

   only while it sees that the two conditions agree.  These are the functions
   with such a variable, and those that may be joined to them.  */
std::unordered_set<cgraph_node *> may_decide_warnings ();

} // namespace peepx::outline
