#include "outline/machine/write/stack-growth.h"

#include "outline/machine/code/target.h"

namespace peepx::machine
{
namespace
{

/* What its convention adds to a body.  */
int
own_frame (const program &unit, const routine &body)
{
  if (!body.abi || body.abi->kind == convention::style::tail)
    return 0;
  int bytes = unit.target_of (body).pushed_by_call;
  for (const step &taken : body.abi->prologue)
    bytes += std::max (taken.stack_growth, 0);
  return bytes;
}

/* KNOWN holds -1 where the growth is yet to be found.  */
int
growth_of (const program &unit, routine_id id, std::vector<int> &known)
{
  if (known[id] >= 0)
    return known[id];
  int deepest = 0;
  for (const instruction &insn : unit.routines[id].code)
    if (const operation &op = unit.operation_of (insn); op.body)
      deepest = std::max (deepest, op.sequence->pushed ()
                                       + growth_of (unit, *op.body, known));
  return known[id] = own_frame (unit, unit.routines[id]) + deepest;
}

} // namespace

std::vector<int>
stack_growth (const program &unit)
{
  std::vector<int> known (unit.routines.size (), -1);
  for (routine_id id = 0; id < known.size (); id++)
    growth_of (unit, id, known);
  return known;
}

} // namespace peepx::machine
