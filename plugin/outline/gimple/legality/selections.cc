#include "support/gcc.h"

#include "outline/gimple/legality/selections.h"
#include "outline/gimple/legality/statements.h"
#include "outline/gimple/targets/costs.h"

namespace peepx::outline
{
namespace
{

/* With more, GCC keeps the branch when it optimizes for size.  */
constexpr unsigned max_arm_statements = 2;

/* Where ARC leads, past an arm that only computes a little.  */
basic_block
past_arm (edge arc)
{
  basic_block arm = arc->dest;
  if (!single_pred_p (arm) || !single_succ_p (arm))
    return arm;
  unsigned statements = 0;
  for (auto at = gsi_start_bb (arm); !gsi_end_p (at); gsi_next (&at))
    if (gimple *stmt = gsi_stmt (at);
        is_real (stmt)
        && (!is_gimple_assign (stmt) || gimple_vuse (stmt)
            || ++statements > max_arm_statements))
      return arm;
  return single_succ (arm);
}

/* Whether BLOCK, which has one successor, is an arm of a selection.  */
bool
is_arm (basic_block block)
{
  return single_pred_p (block)
         && join_of_selection (single_pred (block)) == single_succ (block);
}

bool
fits_word (tree type)
{
  return (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type))
         && TYPE_PRECISION (type) <= BITS_PER_WORD;
}

} // namespace

/* This covers the diamond, with two arms, and the triangle, with one.  */
basic_block
join_of_selection (basic_block block)
{
  if (!safe_dyn_cast<gcond *> (gsi_stmt (gsi_last_nondebug_bb (block))))
    return nullptr;
  basic_block join = past_arm (EDGE_SUCC (block, 0));
  return join == past_arm (EDGE_SUCC (block, 1)) ? join : nullptr;
}

bool
is_in_selection (gimple *stmt)
{
  basic_block block = gimple_bb (stmt);
  if (is_a<gcond *> (stmt))
    return join_of_selection (block);
  return single_succ_p (block) && is_arm (block);
}

bool
ends_selection (edge arc)
{
  return join_of_selection (arc->src) == arc->dest
         || (single_succ_p (arc->src) && is_arm (arc->src));
}

bool
selects_without_branch (tree type)
{
  return fits_word (type) && current_target_costs ().selects_words;
}

bool
compares_without_branch (tree type)
{
  return fits_word (type) && current_target_costs ().compares_words;
}

} // namespace peepx::outline
