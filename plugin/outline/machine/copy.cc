/* A called body is a frame of its own to an unwinder.  Its frame address is the
   stack pointer at the call, and the caller's table says of the call what it
   said of the copy's first instruction.  A tail instead takes over its caller's
   frame, and so needs the rows that the caller had.  */

#include "outline/machine/copy.h"

#include "outline/machine/frames.h"

namespace peepx::machine
{
namespace
{

using style = convention::style;

register_set
link_of (const convention &linkage)
{
  return linkage.link ? only (*linkage.link) : 0;
}

/* STATE without the registers that a tail leaves alone: they have already been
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

bool
is_frameless (const frame_state &state, const target &machine)
{
  return state.base == STACK_POINTER_REGNUM
         && state.offset == machine.pushed_by_call;
}

std::optional<frame_id>
check_tail (const stream &text, const shape &form, position start)
{
  program &unit = text.unit;
  const target &machine = unit.target_of (text.owner (start));
  for (position place = start; place < start + form.length; place++)
    {
      const instruction &insn = text.at (place);
      const bool is_call = text.operation_at (place).kind == flow::call;
      if (unit.frame_of (insn).opaque || insn.handled
          || (is_call && insn.unwinds && !machine.tails_may_unwind)
          || (is_call && machine.chains_frames)
          || (machine.tails_are_frameless
              && !is_frameless (unit.frame_of (insn), machine)))
        return std::nullopt;
    }
  return unit.intern (state_in_tail (unit.frame_of (text.at (start)), form));
}

/* Adds to SAVES the registers that the instruction at PLACE overwrites and
   that were saved since START, as seen from the stack pointer at START.  */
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
  const target &machine = unit.target_of (text.owner (start));
  if (machine.link_register && here.return_address && !entry.return_address)
    note (*machine.link_register, *here.return_address);
}

/* Whether an unwinder looks for a register where a push would go.  */
bool
saves_below_stack (const frame_state &state)
{
  return state.base == STACK_POINTER_REGNUM
         && std::any_of (state.saved.begin (), state.saved.end (),
                         [&] (const auto &entry) {
                           return entry.second.number < -state.offset;
                         });
}

/* Whether the stack may grow while the copy at START runs in a body.  */
bool
has_room (const stream &text, const shape &form, position start)
{
  const stack_room room = text.owner (start).room;
  if (room != stack_room::one_level)
    return room == stack_room::any;
  for (position place = start; place < start + form.length; place++)
    if (text.operation_at (place).body)
      return false;
  return true;
}

/* The caller has one entry in its exception table for all of a body's calls,
   and only the closing one finds the caller's stack.  */
bool
calls_fit (const stream &text, const shape &form, position start)
{
  std::optional<uint32_t> region;
  const position end = start + form.length;
  for (position place = start; place < end; place++)
    if (const instruction &insn = text.at (place);
        text.operation_at (place).kind == flow::call)
      {
        const bool closes = form.closes_with_jump && place + 1 == end;
        if (insn.region != region.value_or (insn.region)
            || (insn.needs_own_stack && !closes))
          return false;
        region = insn.region;
      }
  return true;
}

std::optional<frame_id>
check_called (const stream &text, const shape &form, position start)
{
  program &unit = text.unit;
  const routine &owner = text.owner (start);
  const frame_state &entry = unit.frame_of (text.at (start));
  const bool is_framed = form.linkage->kind == style::framed;
  const bool pushes = is_framed || unit.target_of (owner).pushed_by_call;
  const bool from_stack = entry.base == STACK_POINTER_REGNUM && !entry.opaque;
  const register_set bases
      = only (entry.base)
        | (entry.opaque ? only (HARD_FRAME_POINTER_REGNUM) : 0);
  if ((pushes && (!has_room (text, form, start) || saves_below_stack (entry)))
      || (!from_stack && (form.defs & bases)) || !calls_fit (text, form, start))
    return std::nullopt;

  frame_state saves;
  for (position place = start; place < start + form.length; place++)
    if (text.at (place).frame != text.at (start).frame)
      {
        if (is_framed || form.closes_with_jump || form.has_branch || !from_stack
            || unit.frame_of (text.at (place)).opaque)
          return std::nullopt;
        note_saves (text, start, place, saves);
      }
  return unit.intern (saves);
}

/* Whether the body that ends with the copy at START may jump to the new body,
   which then returns for it.  */
bool
can_be_suffix (const stream &text, const shape &form, position start)
{
  const routine &owner = text.owner (start);
  const convention &outer = *owner.linkage;
  const target &machine = text.unit.target_of (owner);
  const register_set clobbers = machine.jump ().clobbers
                                | form.linkage->entrances.front ().clobbers
                                | outer.closing_clobbers;
  return outer.may_close_with_jump && outer.link == form.linkage->link
         && !owner.builds_frame && !form.moves_stack
         && !(text.at (start).live & clobbers & ~link_of (outer))
         && !(form.uses & link_of (outer));
}

/* Whether WAY can keep the return address of the function at START.  */
bool
can_shelter (const stream &text, const shape &form, position start,
             const entrance &way)
{
  const routine &owner = text.owner (start);
  const frame_state &state = text.unit.frame_of (text.at (start));
  if (pushed_by (way)
      && (!has_room (text, form, start) || state.base != STACK_POINTER_REGNUM
          || saves_below_stack (state)))
    return false;
  return owner.origin && !form.closes_with_jump && !state.return_address
         && !state.opaque && !((form.uses | form.defs) & way.reserved)
         && !(text.at (start + form.length).live & way.late_clobbers);
}

/* Whether the routine at START has linked its frame into the chain by then.  */
bool
has_frame_record (const stream &text, position start)
{
  const convention *linkage = text.owner (start).linkage;
  if (linkage && linkage->kind != style::tail)
    return linkage->kind == style::framed;
  return text.unit.frame_of (text.at (start)).base == HARD_FRAME_POINTER_REGNUM;
}

const entrance *
find_entrance (const stream &text, const shape &form, position start)
{
  const instruction &first = text.at (start);
  const routine &owner = text.owner (start);
  const program &unit = text.unit;
  const bool reads_stack
      = (form.uses | text.operation_at (start + form.length - 1).uses)
        & only (STACK_POINTER_REGNUM);
  if (owner.linkage && reads_stack
      && stack_shift (*owner.linkage, unit.target_of (owner)) != 0)
    return nullptr;
  if (form.linkage->kind != style::tail
      && unit.target_of (owner).visits_need_frame_record
      && !has_frame_record (text, start))
    return nullptr;
  for (const entrance &way : form.linkage->entrances)
    if (!(first.live & way.clobbers)
        && (way.shelter.empty () || can_shelter (text, form, start, way)))
      return &way;
  return nullptr;
}

/* Whether the instructions that end the body harm nothing.  */
bool
closing_fits (const stream &text, const shape &form, position start)
{
  const position end = start + form.length;
  if (!form.closes_with_jump)
    return !(text.at (end).live & form.linkage->closing_clobbers);
  const target &machine = text.unit.target_of (text.owner (start));
  const register_set clobbers
      = form.linkage->closing_clobbers | machine.jump ().clobbers;
  return !(text.at (end - 1).live & clobbers & ~link_of (*form.linkage));
}

/* The registers that outlining from a body may come to overwrite.  */
register_set
scratch_registers (const target &machine)
{
  register_set set = 0;
  for (const convention &linkage : machine.conventions)
    set |= linkage.entrances.front ().clobbers | linkage.closing_clobbers;
  return set;
}

void
describe_called_frames (routine &body, const stream &text, position start)
{
  program &unit = text.unit;
  frame_state state = entry_frame (unit.target_of (body));
  for (const step &taken : body.linkage->opening)
    state = frame_after (state, taken);
  const bool framed = body.linkage->kind == style::framed;
  for (position i = 0; i < body.code.size (); i++)
    {
      const operation &op = unit.operation_of (body.code[i]);
      if (!framed && !body.closes_with_jump && op.kind != flow::fence
          && op.kind != flow::label)
        note_saves (text, start, start + i, state);
      body.code[i].frame = unit.intern (state);
      if (!body.closes_with_jump)
        state.offset += op.stack_growth.value_or (0);
    }
  body.builds_frame = !framed && !state.saved.empty ();
}

} // namespace

std::optional<usable_copy>
check_copy (const stream &text, const shape &form, position start)
{
  const position end = start + form.length;
  if (text.at (start).joined || text.at (end).joined)
    return std::nullopt;
  const routine &owner = text.owner (start);
  const bool is_tail = form.linkage->kind == style::tail;
  const bool ends_body = owner.linkage && text.ends_routine (end);

  usable_copy copy = { start, nullptr, ends_body && is_tail, 0 };
  if (ends_body && !is_tail && can_be_suffix (text, form, start))
    copy = { start, &form.linkage->entrances.front (), true, 0 };
  else if (is_tail ? !owner.linkage || owner.linkage->kind == style::tail
                   : !(ends_body && owner.closes_with_jump))
    copy.way_in = find_entrance (text, form, start);
  if (!copy.way_in || !closing_fits (text, form, start))
    return std::nullopt;

  const std::optional<frame_id> unwinding
      = (is_tail ? check_tail : check_called) (text, form, start);
  if (!unwinding)
    return std::nullopt;
  copy.unwinding = *unwinding;
  return copy;
}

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
                               || op.kind == flow::visit;
      if ((op.upper_half_uses & ~halves)
          || (halves & op.uses & ~op.upper_half_uses)
          || (halves && !is_straight))
        return true;
      halves = (halves & ~op.kills) | op.upper_half_defs;
    }
  return halves & text.at (end).live;
}

routine
make_body (const stream &text, const shape &form, const usable_copy &copy)
{
  program &unit = text.unit;
  routine body;
  body.domain = text.owner (copy.start).domain;
  body.linkage = form.linkage;
  body.separable = true;
  body.group = text.owner (copy.start).group;
  body.closes_with_jump = form.closes_with_jump;
  const position end = copy.start + form.length;
  bool needs_end_label = false;
  for (position place = copy.start; place < end; place++)
    {
      const operation &op = text.operation_at (place);
      instruction insn = { text.at (place).operation };
      insn.live = 0;
      insn.original_bytes = text.at (place).original_bytes;
      insn.source = text.at (place).source;
      insn.joined = text.at (place).joined;
      insn.anchored = true;
      insn.label = (op.kind == flow::branch ? text.link_at (place).low : place)
                   - copy.start;
      needs_end_label |= insn.label == form.length;
      if (form.linkage->kind == style::tail)
        insn.frame = unit.intern (
            state_in_tail (unit.frame_of (text.at (place)), form));
      body.code.push_back (insn);
    }
  if (needs_end_label)
    body.code.push_back ({ program::label, 0, 0, form.length });
  body.code.push_back ({ program::fence, body.code.back ().frame, 0 });
  if (form.linkage->kind != style::tail)
    describe_called_frames (body, text, copy.start);
  body.builds_frame |= form.moves_stack;
  return body;
}

void
add_user (routine &body, const stream &text, const shape &form,
          const usable_copy &copy)
{
  const routine &user = text.owner (copy.start);
  body.separable &= user.separable;
  body.may_lie_apart |= user.may_lie_apart;
  body.comdat = body.separable && (body.comdat || user.comdat);
  if (body.group != user.group)
    body.group = NULL_TREE;
  if (user.room != stack_room::any)
    body.room = stack_room::none;
  register_set held = body.linkage->reserved | copy.way_in->reserved;
  /* If the caller has yet to save its return address, the body's table does not
     say where that goes.  */
  const target &machine = text.unit.target_of (body);
  if (body.linkage->kind == style::leaf && machine.link_register)
    held |= text.at (copy.start).live & only (*machine.link_register);
  /* A framed body has the link register to itself, if it does not use it.  */
  register_set spare = 0;
  if (body.linkage->kind == style::framed && copy.is_suffix)
    spare = link_of (*body.linkage) & ~form.uses;
  for (position i = 0; i < body.code.size (); i++)
    {
      const instruction &theirs
          = text.at (copy.start + std::min (i, form.length));
      instruction &ours = body.code[i];
      ours.live |= (theirs.live & ~spare) | held;
      if (i < form.length)
        {
          ours.needs_own_stack |= theirs.needs_own_stack;
          ours.unwinds |= theirs.unwinds;
        }
    }
}

instruction
make_site (const stream &text, const shape &form, const usable_copy &copy,
           routine_id body_id)
{
  program &unit = text.unit;
  const routine &body = unit.routines[body_id];
  const target &machine = unit.target_of (body);
  const bool is_tail = form.linkage->kind == style::tail;
  operation enter;
  enter.kind = is_tail ? flow::exit : flow::visit;
  enter.code = copy.way_in->code;
  enter.body = body_id;
  enter.way_in = copy.way_in;
  enter.defs = scratch_registers (machine) | copy.way_in->clobbers
               | copy.way_in->late_clobbers;
  enter.continues = !is_tail;
  enter.ordered = true;
  enter.may_jump = !is_tail && copy.way_in->shelter.empty ()
                   && !body.builds_frame
                   && form.linkage->link == machine.link_register;
  if (body.builds_frame)
    enter.stack_growth.reset ();
  /* A tail that never returns restores nothing, so every save matters.  */
  if (is_tail && !form.has_exit)
    enter.defs = all_registers;

  instruction site = text.at (copy.start);
  site.original_bytes = 0;
  site.flags_unused = false;
  bool placed = false;
  for (position place = copy.start; place < copy.start + form.length; place++)
    {
      const instruction &insn = text.at (place);
      const operation &op = text.operation_at (place);
      enter.uses |= op.uses;
      enter.defs |= op.defs;
      enter.reads_stack_pointer |= op.reads_stack_pointer;
      enter.names_symbol |= op.names_symbol;
      site.original_bytes += insn.original_bytes;
      site.needs_own_stack |= insn.needs_own_stack;
      site.unwinds |= insn.unwinds;
      site.handled |= insn.handled;
      /* The site goes where the first call was, inside its exception region. */
      const bool is_first_call
          = op.kind == flow::call && enter.kind == flow::visit;
      if (is_first_call)
        enter.kind = flow::call;
      if (is_first_call || (!placed && op.kind != flow::label))
        {
          site.slot = insn.slot;
          site.region = insn.region;
          placed = true;
        }
    }
  site.operation = unit.intern (body.domain, std::move (enter));
  return site;
}

} // namespace peepx::machine
