#include "outline/machine/search/shape.h"

namespace peepx::machine
{
namespace
{

using style = convention::style;

/* Thumb-1 loads from 1020 bytes ahead at most.  The rest is a margin for what
   the convention adds, and for the pool itself.  */
constexpr int max_bytes_before_pool = 800;

/* Grows a shape one operation at a time.  */
class shape_builder
{
public:
  shape_builder (const stream &text, position start, const convention &abi)
      : text (text), start (start), abi (abi),
        machine (text.unit.target_of (text.owner (start))), grown{ &abi }
  {
  }

  /* Takes in the next operation.  Returns false if it does not fit.  */
  bool extend ();
  /* Whether a body can end here, or with the next operation as a jump.  */
  bool is_complete () const;
  bool next_can_be_sibcall () const;

  const shape &current () const { return grown; }

private:
  bool fits_called_body (const operation &op);
  position end () const { return start + grown.length; }

  const stream &text;
  const position start;
  const convention &abi;
  const target &machine;
  shape grown;
  /* The last label that a branch needs, and the last branch to a label.  */
  position last_target = 0, last_source = 0;
  int stack_growth = 0;
  /* A framed body without a call would do better as a leaf.  */
  bool has_call = false;
};

/* A called body must come back with its return address intact, so it holds no
   return, and a call only if it has a frame.  */
bool
shape_builder::fits_called_body (const operation &op)
{
  const bool is_framed = abi.kind == style::framed;
  if (op.kind == flow::exit || (op.kind == flow::call && !is_framed)
      || (op.kind == flow::leaf_call && !is_framed
          && machine.leaf_calls_need_frame_record)
      || ((op.uses | op.defs) & abi.reserved) || !op.stack_growth)
    return false;
  if (op.defs & only (machine.stack_pointer))
    {
      /* The caller's unwind state stays as it was at the call, so its frame
         may grow but not shrink.  */
      stack_growth += *op.stack_growth;
      grown.moves_stack = true;
      if (stack_shift (abi, machine) != 0 || stack_growth < 0)
        return false;
    }
  /* With branches, the stack's depth at a place would depend on the path.  */
  return !(grown.moves_stack && grown.has_branch)
         && (!op.reads_stack_pointer || code_in_body (op, abi, machine));
}

bool
shape_builder::extend ()
{
  const operation &op = text.operation_at (end ());
  if (op.kind == flow::branch || op.kind == flow::label)
    {
      const stream::link other = text.link_at (end ());
      /* Its other end lies before the run, where no body can have it.  */
      if (other.low < start)
        return false;
      position &last = op.kind == flow::branch ? last_target : last_source;
      last = std::max (last, other.high);
      grown.has_branch = true;
    }
  if (abi.kind != style::tail && !fits_called_body (op))
    return false;
  grown.uses |= op.uses;
  grown.defs |= op.defs;
  grown.has_exit |= op.kind == flow::exit;
  grown.has_literal |= op.literal.has_value ();
  /* The pool follows the body, within reach of the shortest load.  */
  if (grown.has_literal
      && text.bytes (start, grown.length) > max_bytes_before_pool)
    return false;
  has_call |= op.kind == flow::call || op.kind == flow::leaf_call;
  grown.length++;
  return true;
}

/* A branch from further on into the run would be left without its label.  A
   tail must also leave for good on every path.  */
bool
shape_builder::is_complete () const
{
  if (last_source >= end () || text.at (end ()).joined)
    return false;
  if (abi.kind == style::tail)
    return last_target < end () && !text.operation_at (end () - 1).continues;
  /* A branch to just past the end goes to the body's return.  */
  return last_target <= end () && (has_call || abi.kind == style::leaf);
}

/* The callee then returns straight to the site.  So the return address must be
   where any call leaves it, the stack as the site had it, and the arguments
   safe from the epilogue.  */
bool
shape_builder::next_can_be_sibcall () const
{
  const operation &call = text.operation_at (end ());
  return abi.may_sibcall && call.may_be_sibcall && grown.length > 0
         && abi.link == machine.link_register
         && (call.kind == flow::call || call.kind == flow::leaf_call)
         && last_source < end () && last_target < end () && !grown.moves_stack
         && (has_call || abi.kind == style::leaf)
         && !(call.uses & (abi.reserved | abi.epilogue_clobbers))
         && !(machine.link_register
              && (call.uses & only (*machine.link_register)))
         && sibcall_in_body (call, machine);
}

} // namespace

/* Shorter shapes need not be tried here: the search offers shorter repeats in
   their turn.  */
std::vector<shape>
longest_shapes (const stream &text, position start, position limit,
                const convention &abi)
{
  shape_builder builder (text, start, abi);
  std::optional<shape> returning, jumping;
  while (builder.current ().length < limit)
    {
      if (builder.next_can_be_sibcall ())
        {
          jumping = builder.current ();
          jumping->length++;
          jumping->ends_in_sibcall = true;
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
stack_shift (const convention &abi, const target &machine)
{
  int bytes = abi.kind == style::tail ? 0 : machine.pushed_by_call;
  for (const step &taken : abi.prologue)
    bytes += taken.stack_growth;
  return bytes;
}

std::optional<snippet>
code_in_body (const operation &op, const convention &abi, const target &machine)
{
  const int shift = stack_shift (abi, machine);
  if (!op.reads_stack_pointer || shift == 0)
    return op.code;
  /* Another body's offsets cannot be adjusted for this one caller.  */
  return op.body ? std::nullopt : machine.shifted (op.code, shift);
}

std::optional<snippet>
sibcall_in_body (const operation &call, const target &machine)
{
  /* A body that is jumped to finds the stack as if it had been called.  */
  if (!call.reads_stack_pointer || call.body || machine.pushed_by_call == 0)
    return machine.as_sibcall (call.code);
  const std::optional<snippet> moved
      = machine.shifted (call.code, machine.pushed_by_call);
  return moved ? machine.as_sibcall (*moved) : std::nullopt;
}

} // namespace peepx::machine
