/* One round of outlining: plan, build the bodies, rewrite their callers.  */

#pragma once

#include "outline/gimple/legality/statements.h"
#include "outline/gimple/legality/tail-chains.h"
#include "support/pass-id.h"

namespace peepx::outline
{

inline pass_id
pass_of (phase when)
{
  return when == phase::late ? pass_id::outline_late : pass_id::outline_early;
}

/* Shares what repeats in the functions of NODES, and returns the new
   bodies.  */
std::vector<cgraph_node *>
outline_repeats (const std::vector<cgraph_node *> &nodes, phase when,
                 const function_test &is_optimized);

} // namespace peepx::outline
