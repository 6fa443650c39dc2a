// Most selects are still branches when rules see them.
//
//     if (a < b) goto 3; else goto 4;
//     3: t = a + 1;                           r = a < b ? t : b
//     4: r = PHI <t (3), b (2)>
//
// An arm may branch again, which makes a select in a select.  It may have no
// side effect, and must lead nowhere but to the PHI.  So whatever follows the
// branch does reach the PHI, and the select can be computed before the branch.

#pragma once

#include "support/gcc.h"

namespace peepx::rules
{

struct branch_select
{
  gcond *branch;
  tree value;                 // A COND_EXPR.
  std::vector<edge> arrivals; // The edges by which it reaches the PHI.
};

// The select that gives PHI all of its values, or null.
tree select_of (const gphi *phi);

// Those too that give it only some, as where several returns meet.
std::vector<branch_select> selects_into (const gphi *phi);

// Whether VALUE, a part of a match, exists before STATEMENT.  One from an arm
// does not, nor does an expression.
bool is_available (tree value, const gimple *statement);

} // namespace peepx::rules
