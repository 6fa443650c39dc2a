#include "outline/machine/search/body.h"

#include "outline/machine/code/time-budget.h"
#include "outline/machine/code/unwind.h"

namespace peepx::machine
{
namespace
{

/* The registers that outlining from a body may come to overwrite.  */
register_set
scratch_registers (const target &machine)
{
  register_set set = 0;
  for (const convention *abi : machine.conventions ())
    set |= abi->calls.front ().clobbers | abi->epilogue_clobbers;
  return set;
}

/* Gives each instruction of the called BODY its unwind state, by the copy at
   START.  In most bodies that is one state throughout.  One that holds a
   prologue has to tell of each register as it comes to overwrite it, because
   its caller's row, being that of the copy's start, still has them all in
   place.  */
void
describe_called_frames (routine &body, const stream &text, position start)
{
  program &unit = text.unit;
  frame_state state = entry_frame (unit.target_of (body));
  for (const step &taken : body.abi->prologue)
    state = frame_after (unit.target_of (body), state, taken);
  const bool framed = body.abi->kind == convention::style::framed;
  for (position i = 0; i < body.code.size (); i++)
    {
      const operation &op = unit.operation_of (body.code[i]);
      if (!framed && !body.ends_in_sibcall && op.kind != flow::fence
          && op.kind != flow::label)
        note_saves (text, start, start + i, state);
      body.code[i].frame = unit.intern (state);
      if (!body.ends_in_sibcall)
        state.offset += op.stack_growth.value_or (0);
    }
  body.builds_frame = !framed && !state.saved.empty ();
}

/* The body for FORM with the code of COPY, and as yet no users.  */
routine
copy_code (const stream &text, const shape &form, const usable_copy &copy)
{
  program &unit = text.unit;
  routine body;
  body.domain = text.owner (copy.start).domain;
  body.source = text.owner (copy.start).source;
  body.abi = form.abi;
  /* Until a user says otherwise.  */
  body.separable = true;
  body.group = text.owner (copy.start).group;
  body.ends_in_sibcall = form.ends_in_sibcall;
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
      /* A body is never reordered: its users' unwind rows rely on its
         order.  */
      insn.anchored = true;
      /* Labels are numbered by their places, so that equal bodies have equal
         text.  */
      insn.label = (op.kind == flow::branch ? text.link_at (place).low : place)
                   - copy.start;
      needs_end_label |= insn.label == form.length;
      if (form.abi->kind == convention::style::tail)
        insn.frame = unit.intern (
            state_in_tail (unit.frame_of (text.at (place)), form));
      body.code.push_back (insn);
    }
  /* A branch to just past the copy now goes to the body's return.  */
  if (needs_end_label)
    body.code.push_back ({ program::label, 0, 0, form.length });
  body.code.push_back ({ program::fence, body.code.back ().frame, 0 });
  if (form.abi->kind != convention::style::tail)
    describe_called_frames (body, text, copy.start);
  body.builds_frame |= form.moves_stack;
  return body;
}

/* Makes BODY fit to serve COPY as well.  A register is live in it if it is in
   any copy, or if a site or the convention needs it, so that later rounds leave
   it alone.  */
void
add_user (routine &body, const stream &text, const shape &form,
          const usable_copy &copy)
{
  const routine &user = text.owner (copy.start);
  /* One user that always stays makes the body stay.  One that may go is enough
     to put a section boundary between the two.  */
  body.separable &= user.separable;
  body.may_lie_apart |= user.may_lie_apart;
  body.comdat = body.separable && (body.comdat || user.comdat);
  if (body.group != user.group)
    body.group.clear ();
  /* This body may be the one level that its user is allowed.  */
  if (user.allowance != stack_allowance::any)
    body.allowance = stack_allowance::none;
  register_set held = body.abi->reserved | copy.sequence->reserved;
  /* If the caller has yet to save its return address, the body's table does not
     say where that goes.  */
  const target &machine = text.unit.target_of (body);
  if (body.abi->kind == convention::style::leaf && machine.link_register)
    held |= text.at (copy.start).live & only (*machine.link_register);
  /* A framed body has the link register to itself, if it does not use it.  */
  register_set spare = 0;
  if (body.abi->kind == convention::style::framed && copy.is_suffix)
    spare = body.abi->link_set () & ~form.uses;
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
          /* How often an inner loop turns for each entry is not known.  */
          if (theirs.time.millionths > 0
              && (user.abi
                  || theirs.time.loop != text.at (copy.start).time.loop))
            ours.time = { 0, 1 };
        }
    }
}

} // namespace

routine
make_body (const stream &text, const shape &form,
           const std::vector<usable_copy> &copies)
{
  routine body = copy_code (text, form, copies.front ());
  for (const usable_copy &copy : copies)
    add_user (body, text, form, copy);
  std::map<uint32_t, uint32_t> times;
  for (const usable_copy &copy : copies)
    for (const auto &[loop, millionths] :
         shares_of (text.owner (copy.start), text.at (copy.start)))
      times[loop] += millionths;
  for (const auto &[loop, millionths] : times)
    body.user_times.push_back ({ loop, millionths });
  return body;
}

/* To later rounds the site does all that its body does.  They may also rewrite
   the body, so it counts as overwriting whatever any convention may.  */
instruction
make_site (const stream &text, const shape &form, const usable_copy &copy,
           routine_id body_id)
{
  program &unit = text.unit;
  const routine &body = unit.routines[body_id];
  const target &machine = unit.target_of (body);
  const bool is_tail = form.abi->kind == convention::style::tail;
  operation enter;
  enter.kind = is_tail ? flow::exit : flow::leaf_call;
  enter.code = copy.sequence->code;
  enter.body = body_id;
  enter.sequence = copy.sequence;
  enter.defs = scratch_registers (machine) | copy.sequence->clobbers
               | copy.sequence->late_clobbers;
  enter.continues = !is_tail;
  enter.ordered = true;
  /* A later body can end by jumping here only if the site is a plain call.  */
  enter.may_be_sibcall = !is_tail && !copy.sequence->saves_link ()
                         && !body.builds_frame
                         && form.abi->link == machine.link_register;
  /* Such a site stays in its function: no convention takes a varying
     growth.  */
  if (body.builds_frame)
    enter.stack_growth.reset ();
  /* A tail that never returns restores nothing, so every save matters.  */
  if (is_tail && !form.has_exit)
    enter.defs = all_registers;

  instruction site = text.at (copy.start);
  site.original_bytes = site.shrinkage = 0;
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
          = op.kind == flow::call && enter.kind == flow::leaf_call;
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

bool
needs_frame (const operation &op, const target &machine)
{
  return op.kind == flow::call
         || (op.kind == flow::leaf_call && machine.leaf_calls_need_frame_record)
         || ((op.uses | op.defs) & machine.leaf->reserved)
         || !code_in_body (op, *machine.leaf, machine);
}

int
short_sibcall_saving (const program &unit, const routine &body)
{
  const target &machine = unit.target_of (body);
  const auto last = body.code.end () - 2;
  const operation &call = unit.operation_of (*last);
  if (machine.short_jump_reach == 0
      || body.abi->kind != convention::style::framed || body.ends_in_sibcall
      || !call.may_be_sibcall || !call.continues
      || std::any_of (body.code.begin (), last, [&] (const instruction &insn) {
           return needs_frame (unit.operation_of (insn), machine);
         }))
    return 0;
  const std::optional<snippet> jump = machine.as_short_sibcall (call.code);
  return jump ? body.abi->frame_bytes () + body.abi->return_code.bytes
                    + call.code.bytes - jump->bytes
              : 0;
}

void
end_in_sibcall (program &unit, routine &body)
{
  const target &machine = unit.target_of (body);
  body.ends_in_sibcall = true;
  /* The last two are the jump and the fence.  */
  if (body.abi->kind != convention::style::framed
      || std::any_of (body.code.begin (), body.code.end () - 2,
                      [&] (const instruction &insn) {
                        return needs_frame (unit.operation_of (insn), machine);
                      }))
    return;
  body.abi = &*machine.leaf;
  for (instruction &insn : body.code)
    {
      insn.frame = unit.intern (entry_frame (machine));
      insn.live |= body.abi->reserved;
    }
}

} // namespace peepx::machine
