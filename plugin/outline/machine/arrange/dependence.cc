#include "outline/machine/arrange/dependence.h"

namespace peepx::machine
{
namespace
{

bool
memory_conflicts (const program &unit, const instruction &first,
                  const instruction &second)
{
  const operation &a = unit.operation_of (first),
                  &b = unit.operation_of (second);
  if (!(a.stores && (b.loads || b.stores)) && !(b.stores && a.loads))
    return false;
  if (first.area != second.area && first.area != memory_area::unknown
      && second.area != memory_area::unknown)
    return false;
  /* If either changed the base, their registers would conflict.  */
  return !a.memory || !b.memory || a.memory->base != b.memory->base
         || (a.memory->offset < b.memory->offset + b.memory->size
             && b.memory->offset < a.memory->offset + a.memory->size);
}

} // namespace

bool
is_movable (const program &unit, const target &machine, const instruction &insn)
{
  const operation &op = unit.operation_of (insn);
  return op.kind == flow::plain && !op.ordered && !insn.joined && !insn.anchored
         && !(op.defs & only (machine.stack_pointer));
}

bool
registers_conflict (const program &unit, const instruction &first,
                    const instruction &second)
{
  const operation &a = unit.operation_of (first),
                  &b = unit.operation_of (second);
  register_set both_write = a.defs & b.defs;
  if (first.flags_unused && second.flags_unused)
    both_write &= ~flags_register;
  return both_write | (a.defs & b.uses) | (a.uses & b.defs);
}

bool
commute (const program &unit, const instruction &first,
         const instruction &second)
{
  return !registers_conflict (unit, first, second)
         && !memory_conflicts (unit, first, second);
}

register_set
live_throughout (const instruction *begin, const instruction *end)
{
  register_set always = all_registers;
  for (const instruction *insn = begin; insn <= end; insn++)
    always &= insn->live;
  return always;
}

void
update_liveness (const program &unit, instruction *begin, instruction *end,
                 register_set always)
{
  for (instruction *insn = end; insn-- != begin;)
    {
      const operation &op = unit.operation_of (*insn);
      insn->live = (insn[1].live & ~op.kills) | op.uses | always;
    }
}

} // namespace peepx::machine
