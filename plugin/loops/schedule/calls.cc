#include "loops/schedule/calls.h"

#include "loops/schedule/machine.h"

namespace peepx::loops
{
namespace
{

bool
is_counted (const node &one)
{
  return one.call_number != 0 && is_library_call (one);
}

} // namespace

bool
is_library_call (const node &one)
{
  if (one.kind != node_kind::call)
    return false;
  internal_fn function = internal_form (one);
  return function == IFN_LAST || !vectorizable_internal_fn_p (function)
         || !direct_internal_fn_supported_p (function, one.type,
                                             OPTIMIZE_FOR_SPEED);
}

bool
share_a_call (const task &a, const task &b)
{
  for (const node &in_a : a.nodes)
    if (is_counted (in_a) && a.loops == b.loops)
      for (const node &in_b : b.nodes)
        if (in_b.call_number == in_a.call_number)
          return true;
  return false;
}

unsigned
calls_per_turn (const group &tasks, unsigned inner)
{
  std::set<unsigned> calls;
  for (const task &task : tasks)
    if (task.own_depth == depth_of (tasks))
      {
        const std::vector<bool> moves = task.nodes_moving_with (inner);
        for (unsigned n = 0; n < task.nodes.size (); n++)
          if (const node &one = task.nodes[n];
              is_counted (one) && (moves[n] || one.sets_errno))
            calls.insert (one.call_number);
      }
  return calls.size ();
}

} // namespace peepx::loops
