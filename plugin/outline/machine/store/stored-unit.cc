#include "outline/machine/store/stored-unit.h"

#include "outline/machine/search/shape.h"

namespace peepx::machine
{

namespace
{

void
learn_jumps (stored_target &stored, const target &real, const snippet &call)
{
  if (const std::optional<snippet> jump = real.as_sibcall (call))
    stored.sibcalls[call.text] = *jump;
  if (real.short_jump_reach > 0)
    if (const std::optional<snippet> jump = real.as_short_sibcall (call))
      stored.short_sibcalls[call.text] = *jump;
}

/* Only the near branches need these, and none of those reaches further.  */
branch_forms
forms_of_branch (const target &real, const snippet &branch)
{
  constexpr int far = 1 << 12, near = 1 << 8;
  const auto limit = [&] (int direction) {
    int reach = 0;
    for (int step = far; step >= 2; step /= 2)
      if (real.branch_excess (branch, direction * (reach + step)) == 0)
        reach += step;
    return direction * reach;
  };
  branch_forms forms;
  forms.back = limit (-1);
  forms.ahead = limit (1);
  forms.excess = real.branch_excess (branch, 2 * far);
  for (int distance = near; distance > 0; distance -= 2)
    if (const std::optional<snippet> form
        = real.as_near_branch (branch, distance))
      {
        forms.near = *form;
        forms.near_first = distance;
        forms.near_last = std::max (forms.near_last, distance);
      }
  return forms;
}

} // namespace

stored_target::stored_target (const target &real) : target (real)
{
  for (const convention *abi : real.conventions ())
    {
      for (bool unwinds : { false, true })
        table_entries.push_back (real.unwind_table_entry (*abi, unwinds));
      /* A body may come to end in a site.  */
      for (const call_sequence &site : abi->calls)
        learn_jumps (*this, real, site.code);
    }
}

void
stored_target::learn (const target &real, const operation &op)
{
  const auto learn_sibcall = [&] (const snippet &call) {
    if (op.may_be_sibcall)
      learn_jumps (*this, real, call);
  };
  if (op.kind == flow::branch && real.has_near_branches)
    branches[op.code.text] = forms_of_branch (real, op.code);
  learn_sibcall (op.code);
  if (!op.reads_stack_pointer)
    return;
  for (const convention *abi : real.conventions ())
    if (const int bytes = stack_shift (*abi, real); bytes != 0)
      if (const std::optional<snippet> moved = real.shifted (op.code, bytes))
        {
          shifts[{ op.code.text, bytes }] = *moved;
          learn_sibcall (*moved);
        }
}

void
stored_target::learn (const stored_target &other)
{
  shifts.insert (other.shifts.begin (), other.shifts.end ());
  sibcalls.insert (other.sibcalls.begin (), other.sibcalls.end ());
  short_sibcalls.insert (other.short_sibcalls.begin (),
                         other.short_sibcalls.end ());
  branches.insert (other.branches.begin (), other.branches.end ());
  undoings.insert (other.undoings.begin (), other.undoings.end ());
}

void
stored_target::learn (const program &unit, const routine &function)
{
  const std::vector<instruction> &code = function.code;
  const auto push = std::find_if (code.begin (), code.end (), [&] (auto &insn) {
    return unit.operation_of (insn).stack_growth != 0;
  });
  for (auto insn = push; insn != code.end () && short_jump_reach > 0; ++insn)
    if (const snippet &first = unit.operation_of (*push).code,
        &last = unit.operation_of (*insn).code;
        unit.operation_of (*insn).kind == flow::exit
        && unit.target_of (function).undoes (last, first))
      undoings[first.text + last.text] = true;
}

int
stored_target::branch_excess (const snippet &branch, int distance) const
{
  const auto found = branches.find (branch.text);
  return found == branches.end ()
                 || (distance >= found->second.back
                     && distance <= found->second.ahead)
             ? 0
             : found->second.excess;
}

std::optional<snippet>
stored_target::as_near_branch (const snippet &branch, int distance) const
{
  const auto found = branches.find (branch.text);
  if (found == branches.end () || distance < found->second.near_first
      || distance > found->second.near_last)
    return std::nullopt;
  return found->second.near;
}

std::optional<snippet>
stored_target::as_short_sibcall (const snippet &code) const
{
  const auto found = short_sibcalls.find (code.text);
  return found == short_sibcalls.end () ? std::nullopt
                                        : std::optional (found->second);
}

bool
stored_target::undoes (const snippet &exit, const snippet &push) const
{
  return undoings.count (push.text + exit.text);
}

std::optional<snippet>
stored_target::shifted (const snippet &code, int bytes) const
{
  const auto found = shifts.find ({ code.text, bytes });
  return found == shifts.end () ? std::nullopt : std::optional (found->second);
}

std::optional<snippet>
stored_target::as_sibcall (const snippet &code) const
{
  const auto found = sibcalls.find (code.text);
  return found == sibcalls.end () ? std::nullopt
                                  : std::optional (found->second);
}

table_entry
stored_target::unwind_table_entry (const convention &abi, bool unwinds) const
{
  const std::vector<const convention *> all = conventions ();
  const size_t index
      = std::find (all.begin (), all.end (), &abi) - all.begin ();
  return table_entries.at (2 * index + unwinds);
}

stored_code
store_functions (const program &unit)
{
  stored_code code;
  code.functions.assign (unit.routines.begin (), unit.routines.end ());
  code.operations.assign (unit.operations.begin (), unit.operations.end ());
  code.source_files = unit.source_files;
  code.time_left = unit.time_left;
  code.has_eh_frame = unit.has_eh_frame;
  for (const domain &each : unit.domains)
    code.domains.push_back (each.machine ? stored_target (*each.machine)
                                         : stored_target ());
  for (const routine &function : code.functions)
    code.domains[function.domain].learn (unit, function);
  std::vector<bool> is_learnt (code.operations.size ());
  for (const routine &function : code.functions)
    for (const instruction &insn : function.code)
      {
        code.frames.resize (
            std::max<size_t> (code.frames.size (), insn.frame + 1));
        code.frames[insn.frame] = unit.frame_of (insn);
        if (!is_learnt[insn.operation])
          code.domains[function.domain].learn (unit.target_of (function),
                                               unit.operation_of (insn));
        is_learnt[insn.operation] = true;
      }
  return code;
}

void
set_assembly (stored_code &code, std::string assembly, size_t offset)
{
  code.assembly = std::move (assembly);
  const auto shift = [offset] (auto &range) {
    range.begin += offset;
    range.end += offset;
  };
  for (routine &function : code.functions)
    {
      shift (*function.origin);
      std::for_each (function.origin->slots.begin (),
                     function.origin->slots.end (), shift);
      std::for_each (function.origin->words.begin (),
                     function.origin->words.end (), shift);
    }
  for (auto &[number, directive] : code.source_files)
    directive.begin += offset;
}

} // namespace peepx::machine
