/* One round of outlining: list, plan, build the bodies, rewrite their callers.

   All plans of a round are made from one listing, and none overlaps another, so
   nothing changes until every decision is taken.  What a round leaves can be
   searched by another: two bodies may in turn have something in common.  */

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
   bodies.  No function may be current.  Those of NODES must be in SSA form, and
   have passed function_refusal.  IS_OPTIMIZED tells the functions of the unit
   that are through GCC's optimizers.  Each body counts as one change against
   `limit'.  */
std::vector<cgraph_node *>
outline_repeats (const std::vector<cgraph_node *> &nodes, phase when,
                 const function_test &is_optimized);

} // namespace peepx::outline
