#include "loops/schedule/cost/calls.h"

#include <set>

namespace peepx::loops
{

void
forget_cheap_calls (group &stmts, const machine &target)
{
  for (poly_stmt &stmt : stmts)
    for (node &one : stmt.nodes)
      if (one.call_number != 0 && !target.is_library_call (one))
        one.call_number = 0;
}

unsigned
calls_per_iteration (const group &stmts, unsigned inner)
{
  std::set<unsigned> calls;
  for (const poly_stmt &stmt : stmts)
    if (stmt.own_depth == depth_of (stmts))
      {
        const std::vector<bool> moves = stmt.nodes_moving_with (inner);
        for (unsigned n = 0; n < stmt.nodes.size (); n++)
          if (const node &one = stmt.nodes[n];
              one.call_number != 0 && (moves[n] || one.sets_errno))
            calls.insert (one.call_number);
      }
  return calls.size ();
}

} // namespace peepx::loops
