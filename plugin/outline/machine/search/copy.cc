/* The hard part is unwinding, which must work from every instruction.

   A called body is a frame of its own to an unwinder.  Its frame address is the
   stack pointer at the call, and the caller's table says of the call what it
   said of the copy's first instruction.  So one body serves callers with any
   frames:

     f:  sub  rsp, 24           body:  push rax       frame address: rsp + 8
         call body                     call put       frame address: rsp + 16
     g:  sub  rsp, 88
         call body

   A tail instead takes over its caller's frame, and so needs the rows that the
   caller had.  Here f and g could not share one, however alike its code.  */

#include "outline/machine/search/copy.h"

namespace peepx::machine
{
namespace
{

using style = convention::style;

/* Whether STATE is that of a function which has pushed nothing.  */
bool
is_frameless (const frame_state &state, const target &machine)
{
  return state.base == machine.stack_pointer
         && state.offset == machine.pushed_by_call;
}

/* The state that a tail for the copy at START begins in, or nothing if there
   can be no such tail.  A tail has no exception table, so it holds no call that
   its function would catch from or clean up after.  */
std::optional<frame_id>
check_tail (const stream &text, const shape &form, position start)
{
  program &unit = text.unit;
  const target &machine = text.target_at (start);
  for (position place = start; place < start + form.length; place++)
    {
      const instruction &insn = text.at (place);
      const bool is_call = text.operation_at (place).kind == flow::call;
      /* An opaque row cannot be written again for the tail.  */
      if (unit.frame_of (insn).opaque || insn.handled
          || (is_call && insn.unwinds && !machine.tails_may_unwind)
          || (is_call && machine.chains_frames)
          || (machine.tails_are_frameless
              && !is_frameless (unit.frame_of (insn), machine)))
        return std::nullopt;
    }
  return unit.intern (state_in_tail (unit.frame_of (text.at (start)), form));
}

/* Whether an unwinder looks for a register where a push would go.  It does in
   the middle of an x86 epilogue, since GCC does not say that a popped register
   has been restored.  */
bool
saves_below_stack (const frame_state &state, const target &machine)
{
  return state.base == machine.stack_pointer
         && std::any_of (state.saved.begin (), state.saved.end (),
                         [&] (const auto &entry) {
                           return entry.second.number < -state.offset;
                         });
}

/* Whether the stack may grow while the copy at START runs in a body.  With room
   for one level, the copy must not enter a body already.  */
bool
may_grow_stack (const stream &text, const shape &form, position start)
{
  const stack_allowance allowance = text.owner (start).allowance;
  if (allowance != stack_allowance::one_level)
    return allowance == stack_allowance::any;
  for (position place = start; place < start + form.length; place++)
    if (text.operation_at (place).body)
      return false;
  return true;
}

/* The caller has one entry in its exception table for all of a body's calls,
   and only one that becomes its last jump finds the caller's stack.  */
bool
calls_fit (const stream &text, const shape &form, position start)
{
  std::optional<uint32_t> region;
  const position end = start + form.length;
  for (position place = start; place < end; place++)
    if (const instruction &insn = text.at (place);
        text.operation_at (place).kind == flow::call)
      {
        const bool is_sibcall = form.ends_in_sibcall && place + 1 == end;
        if (insn.region != region.value_or (insn.region)
            || (insn.needs_own_stack && !is_sibcall))
          return false;
        region = insn.region;
      }
  return true;
}

/* What a called body for the copy at START saves for its caller, or nothing if
   there can be no such body.  The unwind state may change within the copy only
   as it does in a prologue: in straight code that pushes or saves.  */
std::optional<frame_id>
check_called (const stream &text, const shape &form, position start)
{
  program &unit = text.unit;
  const target &machine = text.target_at (start);
  const frame_state &entry = unit.frame_of (text.at (start));
  const bool is_framed = form.abi->kind == style::framed;
  const bool pushes = is_framed || machine.pushed_by_call;
  const bool from_stack = entry.base == machine.stack_pointer && !entry.opaque;
  /* The caller's row finds its frame through these, so they must not
     change.  */
  const register_set bases
      = only (entry.base) | (entry.opaque ? only (machine.frame_pointer) : 0);
  if ((pushes
       && (!may_grow_stack (text, form, start)
           || saves_below_stack (entry, machine)))
      || (!from_stack && (form.defs & bases)) || !calls_fit (text, form, start))
    return std::nullopt;

  frame_state saves;
  for (position place = start; place < start + form.length; place++)
    if (text.at (place).frame != text.at (start).frame)
      {
        if (is_framed || form.ends_in_sibcall || form.has_branch || !from_stack
            || unit.frame_of (text.at (place)).opaque)
          return std::nullopt;
        note_saves (text, start, place, saves);
      }
  return unit.intern (saves);
}

/* Whether the body that ends with the copy at START may jump to the new body,
   which then returns for it.  That nests the two at no cost in time or stack:

     old:  a  b  c  ret    =>    old:  a  jmp new
                                 new:  b  c  ret

   The old body first undoes its own prologue, so both must expect their return
   address in the same place.  */
bool
can_be_suffix (const stream &text, const shape &form, position start)
{
  const routine &owner = text.owner (start);
  const convention &outer = *owner.abi;
  const target &machine = text.unit.target_of (owner);
  const register_set clobbers = machine.jump ().clobbers
                                | form.abi->calls.front ().clobbers
                                | outer.epilogue_clobbers;
  return outer.may_sibcall && outer.link == form.abi->link
         && !owner.builds_frame && !form.moves_stack
         && !(text.at (start).live & clobbers & ~outer.link_set ())
         && !(form.uses & outer.link_set ());
}

/* Whether SEQUENCE can keep the return address of the function at START.  That
   is for a function which calls nothing, and so has left it in the link
   register.  The sequence needs unwind directives of its own, which can be
   added to a function's row only if we understand that.  */
bool
can_save_link (const stream &text, const shape &form, position start,
               const call_sequence &sequence)
{
  const routine &owner = text.owner (start);
  const target &machine = text.target_at (start);
  const frame_state &state = text.unit.frame_of (text.at (start));
  if (sequence.pushed ()
      && (!may_grow_stack (text, form, start)
          || state.base != machine.stack_pointer
          || saves_below_stack (state, machine)))
    return false;
  return owner.origin && !form.ends_in_sibcall && !state.return_address
         && !state.opaque && !((form.uses | form.defs) & sequence.reserved)
         && !(text.at (start + form.length).live & sequence.late_clobbers);
}

/* Whether the routine at START has linked its frame into the chain by then.  */
bool
has_frame_record (const stream &text, position start)
{
  const convention *abi = text.owner (start).abi;
  if (abi && abi->kind != style::tail)
    return abi->kind == style::framed;
  return text.unit.frame_of (text.at (start)).base
         == text.target_at (start).frame_pointer;
}

/* The cheapest way to enter a body of FORM from START, or null.  */
const call_sequence *
find_call_sequence (const stream &text, const shape &form, position start)
{
  const instruction &first = text.at (start);
  const routine &owner = text.owner (start);
  const target &machine = text.target_at (start);
  const bool reads_stack
      = (form.uses | text.operation_at (start + form.length - 1).uses)
        & only (machine.stack_pointer);
  /* Within a body that has moved the stack pointer, the new one would find its
     offsets wrong.  */
  if (owner.abi && reads_stack && stack_shift (*owner.abi, machine) != 0)
    return nullptr;
  if (form.abi->kind != style::tail && machine.leaf_calls_need_frame_record
      && !has_frame_record (text, start))
    return nullptr;
  for (const call_sequence &sequence : form.abi->calls)
    if (!(first.live & sequence.clobbers)
        && (!sequence.saves_link ()
            || can_save_link (text, form, start, sequence)))
      return &sequence;
  return nullptr;
}

/* Whether the instructions that end the body harm nothing.  A framed body may
   pop its padding into a register.  That must be dead after the copy, or,
   before a sibling call, hold no argument.  */
bool
epilogue_fits (const stream &text, const shape &form, position start)
{
  const position end = start + form.length;
  if (!form.ends_in_sibcall)
    return !(text.at (end).live & form.abi->epilogue_clobbers);
  const target &machine = text.target_at (start);
  const register_set clobbers
      = form.abi->epilogue_clobbers | machine.jump ().clobbers;
  return !(text.at (end - 1).live & clobbers & ~form.abi->link_set ());
}

/* Whether the copy at START holds one half of an address without the other: a
   lower half whose register was set outside, or an upper half that gets
   out.  */
bool
splits_address (const stream &text, const shape &form, position start)
{
  /* The registers that hold an upper half that the copy has made.  */
  register_set halves = 0;
  const position end = start + form.length;
  for (position place = start; place < end; place++)
    {
      const operation &op = text.operation_at (place);
      halves &= text.at (place).live;
      const bool is_straight = op.kind == flow::plain || op.kind == flow::call
                               || op.kind == flow::leaf_call;
      if ((op.upper_half_uses & ~halves)
          || (halves & op.uses & ~op.upper_half_uses)
          || (halves && !is_straight))
        return true;
      halves = (halves & ~op.kills) | op.upper_half_defs;
    }
  return halves & text.at (end).live;
}

} // namespace

/* The registers that a tail leaves alone are dropped: they have already been
   restored, which not every back end says.  */
frame_state
state_in_tail (frame_state state, const shape &form)
{
  for (auto entry = state.saved.begin (); entry != state.saved.end ();)
    if (form.has_exit && !(form.defs & only (entry->first)))
      entry = state.saved.erase (entry);
    else
      ++entry;
  return state;
}

void
note_saves (const stream &text, position start, position place,
            frame_state &saves)
{
  const program &unit = text.unit;
  const frame_state &entry = unit.frame_of (text.at (start));
  const frame_state &here = unit.frame_of (text.at (place));
  const auto note = [&] (unsigned regno, saved_value value) {
    value.number += entry.offset;
    if (text.operation_at (place).defs & only (regno))
      saves.saved.try_emplace (regno, value);
  };
  for (const auto &[regno, value] : here.saved)
    if (!entry.saved.count (regno))
      note (regno, value);
  const target &machine = text.target_at (start);
  if (machine.link_register && here.return_address && !entry.return_address)
    note (*machine.link_register, *here.return_address);
}

std::optional<usable_copy>
check_copy (const stream &text, const shape &form, position start)
{
  const position end = start + form.length;
  /* Neither end may cut through a run that must stay together.  */
  if (text.at (start).joined || text.at (end).joined)
    return std::nullopt;
  const routine &owner = text.owner (start);
  const bool is_tail = form.abi->kind == style::tail;
  const bool ends_body = owner.abi && text.ends_routine (end);

  /* Of bodies, only a tail may leave by a tail: any other has to return.  */
  usable_copy copy = { start, nullptr, ends_body && is_tail, 0 };
  if (ends_body && !is_tail && can_be_suffix (text, form, start))
    copy = { start, &form.abi->calls.front (), true, 0 };
  else if (is_tail ? !owner.abi || owner.abi->kind == style::tail
                   : !(ends_body && owner.ends_in_sibcall))
    copy.sequence = find_call_sequence (text, form, start);
  if (!copy.sequence || !epilogue_fits (text, form, start))
    return std::nullopt;

  const std::optional<frame_id> unwinding
      = (is_tail ? check_tail : check_called) (text, form, start);
  if (!unwinding)
    return std::nullopt;
  copy.unwinding = *unwinding;
  return copy;
}

void
drop_split_addresses (const stream &text, const shape &form,
                      std::vector<usable_copy> &copies)
{
  const auto lies_apart = [&] (const usable_copy &copy) {
    return text.owner (copy.start).may_lie_apart;
  };
  const auto splits = [&] (const usable_copy &copy) {
    return splits_address (text, form, copy.start);
  };
  if (text.target_at (copies.front ().start).relaxes_address_halves
      && std::any_of (copies.begin (), copies.end (), lies_apart))
    copies.erase (std::remove_if (copies.begin (), copies.end (), splits),
                  copies.end ());
}

} // namespace peepx::machine
