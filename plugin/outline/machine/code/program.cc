#include "outline/machine/code/program.h"

#include <numeric>
#include <utility>

#include "outline/machine/code/target.h"

namespace peepx::machine
{
namespace
{

/* One text may come from several patterns, and a call's from calls with
   different arguments.  */
void
widen (operation &known, const operation &found)
{
  known.code.bytes = std::min (known.code.bytes, found.code.bytes);
  known.uses |= found.uses;
  known.kills &= found.kills;
  known.defs |= found.defs;
  known.continues |= found.continues;
  known.reads_stack_pointer |= found.reads_stack_pointer;
  known.loads |= found.loads;
  known.stores |= found.stores;
  known.ordered |= found.ordered;
  known.names_symbol |= found.names_symbol;
  known.names_local_symbol |= found.names_local_symbol;
  known.may_be_sibcall &= found.may_be_sibcall;
  if (known.stack_growth != found.stack_growth)
    known.stack_growth.reset ();
  if (known.memory && found.memory)
    known.memory->size = std::max (known.memory->size, found.memory->size);
  else
    known.memory.reset ();
}

} // namespace

program::program () : operations (2)
{
  operations[label].kind = flow::label;
}

/* Two operations are the same if they would be written the same.  The name mark
   hides a literal or a body, so those are part of the key.  */
operation_id
program::intern (unsigned domain, operation found)
{
  std::string key = found.code.text + std::to_string (domain);
  key += char ('a' + int (found.kind));
  key += found.literal.value_or ("");
  if (found.body)
    key += std::to_string (*found.body);
  if (found.scope)
    key += ' ' + std::to_string (found.scope);
  const auto [entry, is_new]
      = operation_ids.try_emplace (std::move (key), operations.size ());
  if (is_new)
    operations.push_back (std::move (found));
  else
    widen (operations[entry->second], found);
  return entry->second;
}

frame_id
program::intern (const frame_state &state)
{
  const auto [entry, is_new] = frame_ids.try_emplace (state, frames.size ());
  if (is_new)
    frames.push_back (&entry->first);
  return entry->second;
}

bool
has_sites (const program &unit, const routine &function)
{
  return std::any_of (
      function.code.begin (), function.code.end (),
      [&] (const instruction &insn) { return unit.operation_of (insn).body; });
}

std::optional<routine_id>
jump_target (const program &unit, routine_id id)
{
  const routine &body = unit.routines[id];
  const operation &last = unit.operation_of (body.code.end ()[-2]);
  return body.ends_in_sibcall || last.kind == flow::exit ? last.body
                                                         : std::nullopt;
}

/* A body is reduced to one jump when a later round finds all its code in a
   newer body.  Its sites then go straight there.  */
routine_id
resolve_body (const program &unit, routine_id id)
{
  while (unit.routines[id].code.size () == 2
         && unit.routines[id].abi->prologue.empty () && jump_target (unit, id))
    id = *jump_target (unit, id);
  return id;
}

std::vector<bool>
loaded_words (const program &unit, const routine &function)
{
  std::vector<bool> loaded (function.origin->words.size ());
  for (const instruction &insn : function.code)
    if (unit.operation_of (insn).literal)
      loaded[insn.label] = true;
  return loaded;
}

/* As the assembler does, lengthens branches until all reach.  One that grows
   may push another out of range, but rarely more than once or twice.  */
int
long_branch_bytes (const program &unit, const routine &owner)
{
  constexpr int max_passes = 4;
  const std::vector<instruction> &code = owner.code;
  std::unordered_map<uint32_t, size_t> labels;
  for (size_t i = 0; i < code.size (); i++)
    if (code[i].operation == program::label
        || code[i].operation == program::fence)
      labels.try_emplace (code[i].label, i);

  std::vector<int> addresses (code.size () + 1), excess (code.size ());
  int total = 0;
  for (int pass = 0; pass < max_passes; pass++)
    {
      for (size_t i = 0; i < code.size (); i++)
        addresses[i + 1] = addresses[i] + excess[i]
                           + (code[i].operation == program::fence
                                  ? code[i].original_bytes
                                  : unit.operation_of (code[i]).code.bytes);
      for (size_t i = 0; i < code.size (); i++)
        if (const operation &op = unit.operation_of (code[i]);
            op.kind == flow::branch && labels.count (code[i].label))
          excess[i] = unit.target_of (owner).branch_excess (
              op.code, addresses[labels[code[i].label]] - addresses[i]);
      const int sum = std::accumulate (excess.begin (), excess.end (), 0);
      if (std::exchange (total, sum) == sum)
        break;
    }
  return total;
}

int
layout_bytes (const program &unit, const routine &function)
{
  int bytes = long_branch_bytes (unit, function);
  if (!unit.has_eh_frame)
    return bytes;
  frame_id last = function.code.empty () ? 0 : function.code.front ().frame;
  for (const instruction &insn : function.code)
    if (insn.operation != program::label)
      bytes += std::exchange (last, insn.frame) != insn.frame;
  return bytes;
}

std::string
with_name (std::string text, std::string_view name)
{
  const size_t mark = text.find (name_mark);
  return mark == text.npos ? text : text.replace (mark, 1, name);
}

} // namespace peepx::machine
