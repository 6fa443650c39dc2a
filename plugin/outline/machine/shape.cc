#include "outline/machine/shape.h"

namespace peepx::machine
{
namespace
{

using style = convention::style;

constexpr int max_bytes_before_pool = 800;

/* Grows a shape one operation at a time.  */
class shape_builder
{
public:
  shape_builder (const stream &text, position start, const convention &linkage)
      : text (text), start (start), linkage (linkage),
        machine (text.unit.target_of (text.owner (start))), grown{ &linkage }
  {
  }

  /* Takes in the next operation.  Returns false if it does not fit.  */
  bool extend ();
  bool is_complete () const;
  bool next_can_close () const;

  const shape &current () const { return grown; }

private:
  bool fits_called_body (const operation &op);
  position end () const { return start + grown.length; }

  const stream &text;
  const position start;
  const convention &linkage;
  const target &machine;
  shape grown;
  /* The last label that a branch needs, and the last branch to a label.  */
  position last_target = 0, last_source = 0;
  int stack_growth = 0;
  bool has_call = false;
};

bool
shape_builder::fits_called_body (const operation &op)
{
  const bool is_framed = linkage.kind == style::framed;
  if (op.kind == flow::exit || (op.kind == flow::call && !is_framed)
      || (op.kind == flow::visit && !is_framed
          && machine.visits_need_frame_record)
      || ((op.uses | op.defs) & linkage.reserved) || !op.stack_growth)
    return false;
  if (op.defs & only (STACK_POINTER_REGNUM))
    {
      /* The caller's unwind state stays as it was at the call, so its frame
         may grow but not shrink.  */
      stack_growth += *op.stack_growth;
      grown.moves_stack = true;
      if (stack_shift (linkage, machine) != 0 || stack_growth < 0)
        return false;
    }
  return !(grown.moves_stack && grown.has_branch)
         && (!op.reads_stack_pointer || code_in_body (op, linkage, machine));
}

bool
shape_builder::extend ()
{
  const operation &op = text.operation_at (end ());
  if (op.kind == flow::branch || op.kind == flow::label)
    {
      const stream::link other = text.link_at (end ());
      if (other.low < start)
        return false;
      position &last = op.kind == flow::branch ? last_target : last_source;
      last = std::max (last, other.high);
      grown.has_branch = true;
    }
  if (linkage.kind != style::tail && !fits_called_body (op))
    return false;
  grown.uses |= op.uses;
  grown.defs |= op.defs;
  grown.has_exit |= op.kind == flow::exit;
  grown.has_literal |= op.literal.has_value ();
  /* The pool follows the body, within reach of the shortest load.  */
  if (grown.has_literal
      && text.bytes (start, grown.length) > max_bytes_before_pool)
    return false;
  has_call |= op.kind == flow::call || op.kind == flow::visit;
  grown.length++;
  return true;
}

bool
shape_builder::is_complete () const
{
  if (last_source >= end () || text.at (end ()).joined)
    return false;
  if (linkage.kind == style::tail)
    return last_target < end () && !text.operation_at (end () - 1).continues;
  /* A branch to just past the end goes to the body's return.  */
  return last_target <= end () && (has_call || linkage.kind == style::leaf);
}

bool
shape_builder::next_can_close () const
{
  const operation &call = text.operation_at (end ());
  return linkage.may_close_with_jump && call.may_jump && grown.length > 0
         && linkage.link == machine.link_register
         && (call.kind == flow::call || call.kind == flow::visit)
         && last_source < end () && last_target < end () && !grown.moves_stack
         && (has_call || linkage.kind == style::leaf)
         && !(call.uses & (linkage.reserved | linkage.closing_clobbers))
         && !(machine.link_register
              && (call.uses & only (*machine.link_register)))
         && closing_jump (call, machine);
}

} // namespace

std::vector<shape>
longest_shapes (const stream &text, position start, position limit,
                const convention &linkage)
{
  shape_builder builder (text, start, linkage);
  std::optional<shape> returning, jumping;
  while (builder.current ().length < limit)
    {
      if (builder.next_can_close ())
        {
          jumping = builder.current ();
          jumping->length++;
          jumping->closes_with_jump = true;
        }
      if (!builder.extend ())
        break;
      if (builder.is_complete ())
        returning = builder.current ();
    }
  std::vector<shape> found;
  for (const std::optional<shape> &each : { jumping, returning })
    if (each)
      found.push_back (*each);
  return found;
}

int
stack_shift (const convention &linkage, const target &machine)
{
  int bytes = linkage.kind == style::tail ? 0 : machine.pushed_by_call;
  for (const step &taken : linkage.opening)
    bytes += taken.stack_growth;
  return bytes;
}

std::optional<snippet>
code_in_body (const operation &op, const convention &linkage,
              const target &machine)
{
  const int shift = stack_shift (linkage, machine);
  if (!op.reads_stack_pointer || shift == 0)
    return op.code;
  return op.body ? std::nullopt : machine.shifted (op.code, shift);
}

std::optional<snippet>
closing_jump (const operation &call, const target &machine)
{
  /* A body that is jumped to finds the stack as if it had been called.  */
  if (!call.reads_stack_pointer || call.body || machine.pushed_by_call == 0)
    return machine.as_jump (call.code);
  const std::optional<snippet> moved
      = machine.shifted (call.code, machine.pushed_by_call);
  return moved ? machine.as_jump (*moved) : std::nullopt;
}

} // namespace peepx::machine
