#include "outline/machine/code/unwind.h"

#include <utility>

namespace peepx::machine
{
namespace
{

std::string
directive (const char *name, std::initializer_list<int> operands)
{
  std::string line = std::string ("\t.cfi_") + name;
  const char *separator = " ";
  for (int operand : operands)
    line += std::exchange (separator, ", ") + std::to_string (operand);
  return line + '\n';
}

/* How the place of the value in COLUMN changes.  Unset is "in its register". */
snippet
describe_move (const target &machine, int column,
               std::optional<saved_value> from, std::optional<saved_value> to)
{
  if (from == to)
    return {};
  if (!to)
    return { directive ("restore", { column }), 1 };
  if (to->where == saved_value::place::stack)
    return { directive ("offset", { column, to->number }), 2 };
  const int holder = machine.dwarf_columns[to->number];
  return { directive ("register", { column, holder }), 3 };
}

snippet
describe_frame_address (const target &machine, const frame_state &from,
                        const frame_state &to)
{
  /* The offset is a LEB128 number.  */
  const int offset_bytes = to.offset < 128 ? 1 : 2;
  const int base = machine.dwarf_columns[to.base];
  if (from.base != to.base)
    return { directive ("def_cfa", { base, to.offset }), 2 + offset_bytes };
  if (from.offset != to.offset)
    return { directive ("def_cfa_offset", { to.offset }), 1 + offset_bytes };
  return {};
}

std::optional<saved_value>
saved_in (const frame_state &state, unsigned regno)
{
  const auto entry = state.saved.find (regno);
  if (entry == state.saved.end ())
    return std::nullopt;
  return entry->second;
}

} // namespace

frame_state
entry_frame (const target &machine)
{
  frame_state state = { machine.stack_pointer, machine.pushed_by_call };
  if (machine.pushed_by_call)
    state.return_address = on_stack (-machine.pushed_by_call);
  return state;
}

frame_state
frame_after (const target &machine, frame_state state, const step &taken)
{
  state.offset += taken.stack_growth;
  state.return_address = taken.return_address;
  if (taken.frame_pointer)
    state.saved[machine.frame_pointer] = *taken.frame_pointer;
  else if (taken.restores_frame_pointer)
    state.saved.erase (machine.frame_pointer);
  return state;
}

unsigned
return_column (const target &machine, const convention &abi)
{
  return abi.link ? machine.dwarf_columns[*abi.link] : machine.return_column;
}

snippet
frame_directives (const target &machine, const frame_state &from,
                  const frame_state &to, unsigned column)
{
  snippet out = describe_frame_address (machine, from, to);
  const auto add_move = [&] (int moved, auto before, auto after) {
    const snippet change = describe_move (machine, moved, before, after);
    out.text += change.text;
    out.bytes += change.bytes;
  };
  add_move (column, from.return_address, to.return_address);
  for (const auto &[regno, value] : to.saved)
    add_move (machine.dwarf_columns[regno], saved_in (from, regno), value);
  for (const auto &[regno, value] : from.saved)
    if (!to.saved.count (regno))
      add_move (machine.dwarf_columns[regno], value, std::nullopt);
  /* The table must first advance to this instruction.  */
  out.bytes += !out.text.empty ();
  return out;
}

std::string
spell_frame (const target &machine, const frame_state &state, unsigned column)
{
  return frame_directives (machine, { machine.stack_pointer }, state, column)
      .text;
}

} // namespace peepx::machine
