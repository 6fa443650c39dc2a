#include "outline/machine/body-text.h"

#include "outline/machine/frames.h"
#include "outline/machine/shape.h"

namespace peepx::machine
{
namespace
{

/* GCC does not describe the moment between such a push and its pop.  */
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

std::vector<body_line>
lines_of_body (const program &unit, const routine &body)
{
  const target &machine = unit.target_of (body);
  const convention &linkage = *body.linkage;
  std::vector<body_line> lines;
  frame_state state = entry_frame (machine);
  const auto take_steps = [&] (const std::vector<step> &steps) {
    for (const step &taken : steps)
      {
        lines.push_back ({ taken.code, state, nullptr });
        state = frame_after (state, taken);
      }
  };

  /* Only between sections does a linker put a veneer.  */
  if (body.may_lie_apart && machine.landing_pad.bytes > 0)
    lines.push_back ({ machine.landing_pad,
                       linkage.kind == convention::style::tail
                           ? unit.frame_of (body.code.front ())
                           : state,
                       nullptr });
  take_steps (linkage.opening);
  const size_t count = body.code.size () - 1 - body.closes_with_jump;
  for (size_t i = 0; i < count; i++)
    {
      const instruction &insn = body.code[i];
      const operation &op = unit.operation_of (insn);
      lines.push_back ({ code_in_body (op, linkage, machine).value (),
                         unit.frame_of (insn), &insn });
      if (op.brief_push && lines.back ().frame.base == STACK_POINTER_REGNUM)
        split_at_push (lines, op.brief_push);
    }
  if (linkage.kind == convention::style::tail)
    return lines;

  const instruction &last = body.code[count];
  state = unit.frame_of (last);
  take_steps (linkage.closing);
  if (body.closes_with_jump)
    lines.push_back (
        { closing_jump (unit.operation_of (last), machine).value (), state,
          &last });
  else
    lines.push_back ({ linkage.return_code, state, nullptr });
  return lines;
}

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
  const auto inner_end = body.code.end () - 1 - body.closes_with_jump;
  const bool unwinds
      = std::any_of (body.code.begin (), inner_end, [&] (const instruction &i) {
          return i.unwinds && unit.operation_of (i).kind == flow::call;
        });
  return { body.domain, return_column (*body.linkage),
           unit.target_of (body).unwind_table_entry (*body.linkage, unwinds) };
}

int
entry_bytes (const program &unit, const unwind_class &kind)
{
  /* A description with its padding, and its line in .eh_frame_hdr.  */
  constexpr int dwarf_entry = 20 + 8;
  return kind.entry.bytes + (unit.has_eh_frame ? dwarf_entry : 0);
}

int
column_bytes (const program &unit, const unwind_class &kind)
{
  constexpr int common_information_entry = 20;
  return unit.has_eh_frame && kind.return_column != DWARF_FRAME_RETURN_COLUMN
             ? common_information_entry
             : 0;
}

int
keeper_bytes (const program &unit)
{
  return unit.has_eh_frame ? 7 : 0;
}

int
body_bytes (const program &unit, const routine &body)
{
  const frame_state entry = entry_frame (unit.target_of (body));
  const unsigned column = return_column (*body.linkage);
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
        bytes += frame_directives (*state, line.frame, column).bytes;
      state = &line.frame;
    }
  /* The next body in a shared entry starts afresh.  */
  if (unit.has_eh_frame && !body.separable)
    bytes += frame_directives (*state, entry, column).bytes;
  return bytes;
}

} // namespace peepx::machine
