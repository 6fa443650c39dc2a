#include "outline/machine/search/body-text.h"

#include "outline/machine/code/unwind.h"
#include "outline/machine/search/shape.h"

namespace peepx::machine
{
namespace
{

/* Makes two lines of the last of LINES, which loads a constant by a push and a
   pop.  GCC does not describe the moment between the two, but a body should
   unwind from every instruction.  */
void
split_at_push (std::vector<body_line> &lines, int pushed)
{
  body_line pop = lines.back ();
  std::string &push = lines.back ().code.text;
  push.erase (push.find ('\n') + 1);
  pop.code = { pop.code.text.substr (push.size ()), 0 };
  pop.frame.offset += pushed;
  lines.push_back (pop);
}

} // namespace

/* In order: a landing pad, the convention's prologue, the shared instructions,
   its epilogue, and the return or the last jump.  A tail has only the first and
   the third.  */
std::vector<body_line>
lines_of_body (const program &unit, const routine &body)
{
  const target &machine = unit.target_of (body);
  const convention &abi = *body.abi;
  std::vector<body_line> lines;
  frame_state state = entry_frame (machine);
  const auto take_steps = [&] (const std::vector<step> &steps) {
    for (const step &taken : steps)
      {
        lines.push_back ({ taken.code, state, nullptr });
        state = frame_after (machine, state, taken);
      }
  };

  /* Only between sections does a linker put a veneer.  */
  if (body.may_lie_apart && machine.landing_pad.bytes > 0)
    lines.push_back ({ machine.landing_pad,
                       abi.kind == convention::style::tail
                           ? unit.frame_of (body.code.front ())
                           : state,
                       nullptr });
  take_steps (abi.prologue);
  const size_t count = body.code.size () - 1 - body.ends_in_sibcall;
  for (size_t i = 0; i < count; i++)
    {
      const instruction &insn = body.code[i];
      const operation &op = unit.operation_of (insn);
      lines.push_back ({ code_in_body (op, abi, machine).value (),
                         unit.frame_of (insn), &insn });
      if (op.brief_push && lines.back ().frame.base == machine.stack_pointer)
        split_at_push (lines, op.brief_push);
    }
  if (abi.kind == convention::style::tail)
    return lines;

  const instruction &last = body.code[count];
  state = unit.frame_of (last);
  take_steps (abi.epilogue);
  if (body.ends_in_sibcall)
    lines.push_back (
        { sibcall_in_body (unit.operation_of (last), machine).value (), state,
          &last });
  else
    lines.push_back ({ abi.return_code, state, nullptr });
  return lines;
}

/* Each value once, however many loads it has.  */
std::vector<std::string>
literals_of (const program &unit, const routine &body)
{
  std::vector<std::string> values;
  for (const instruction &insn : body.code)
    if (const std::optional<std::string> &value
        = unit.operation_of (insn).literal;
        value
        && std::find (values.begin (), values.end (), *value) == values.end ())
      values.push_back (*value);
  return values;
}

unwind_class
unwind_class_of (const program &unit, const routine &body)
{
  /* An unwinder never finds the body below the callee of its last jump.  */
  const auto inner_end = body.code.end () - 1 - body.ends_in_sibcall;
  const bool unwinds
      = std::any_of (body.code.begin (), inner_end, [&] (const instruction &i) {
          return i.unwinds && unit.operation_of (i).kind == flow::call;
        });
  return { body.domain, return_column (unit.target_of (body), *body.abi),
           unit.target_of (body).unwind_table_entry (*body.abi, unwinds),
           body.source };
}

int
entry_bytes (const program &unit, const unwind_class &kind)
{
  /* A description with its padding, and its line in .eh_frame_hdr.  */
  constexpr int dwarf_entry = 20 + 8;
  return kind.entry.bytes + (unit.has_eh_frame ? dwarf_entry : 0);
}

/* DWARF names the return column in the part that entries have in common, so
   bodies that return through RISC-V's t0 need a second such part.  */
int
column_bytes (const program &unit, const unwind_class &kind)
{
  constexpr int common_information_entry = 20;
  return unit.has_eh_frame
                 && kind.return_column
                        != unit.domains[kind.domain].machine->return_column
             ? common_information_entry
             : 0;
}

int
site_bytes (const program &unit, const call_sequence &sequence)
{
  /* Two advances, a move of the return address, and its move back.  */
  constexpr int link_save_rows = 7;
  return sequence.code.bytes
         + (sequence.saves_link () && unit.has_eh_frame ? link_save_rows : 0);
}

int
body_bytes (const program &unit, const routine &body)
{
  const target &machine = unit.target_of (body);
  const frame_state entry = entry_frame (machine);
  const unsigned column = return_column (machine, *body.abi);
  const std::vector<body_line> lines = lines_of_body (unit, body);
  const frame_state *state = &entry;
  int bytes = pool_word::bytes * literals_of (unit, body).size ();
  /* On average, for aligning the pool and its section.  */
  if (bytes > 0)
    bytes += 1 + body.separable;
  for (const body_line &line : lines)
    {
      bytes += line.code.bytes;
      if (unit.has_eh_frame)
        bytes += frame_directives (machine, *state, line.frame, column).bytes;
      state = &line.frame;
    }
  /* The next body in a shared entry starts afresh.  */
  if (unit.has_eh_frame && !body.separable)
    bytes += frame_directives (machine, *state, entry, column).bytes;
  return bytes;
}

} // namespace peepx::machine
