#include "link/calls/saves.h"

#include "link/calls/needs.h"
#include "link/objects/thumb-text.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

using namespace machine;

/* How the frame of a function has changed.  */
struct frame_change
{
  register_set dropped = 0;
  /* By how much the other saves have moved towards the return address.  */
  int shift = 0;
  /* What Arm's unwind table is to say was pushed.  */
  std::string pushed = {};
};

/* Those that FUNCTION saves.  None if its frame is not a plain one.  */
register_set
saved_by (const program &unit, const routine &function)
{
  const target &machine = unit.target_of (function);
  register_set saved = 0;
  for (size_t index = 0; index + 1 < function.code.size (); index++)
    {
      const frame_state &frame = unit.frame_of (function.code[index]);
      if (frame.opaque || frame.base != machine.stack_pointer)
        return 0;
      for (const auto &[regno, value] : frame.saved)
        saved |= only (regno);
    }
  return saved & function.origin->preserved
         & ~(machine.chains_frames ? only (machine.frame_pointer) : 0);
}

/* A restore that stays does no harm, as nothing reads what it gives.  */
frame_change
delete_saves (const program &unit, routine &function, register_set idle)
{
  const register_set stack = only (unit.target_of (function).stack_pointer);
  frame_change change;
  const auto goes = [&] (const instruction &insn) {
    const operation &op = unit.operation_of (insn);
    const bool saves
        = insn.role == frame_role::prologue && op.stores && !op.defs;
    const bool restores
        = insn.role == frame_role::epilogue && op.loads && op.uses == stack;
    const register_set moved = saves ? op.uses & ~stack : op.defs;
    if (op.kind != flow::plain || !(saves || restores) || op.stack_growth != 0
        || !op.reads_stack_pointer || insn.joined || !moved || moved & ~idle)
      return false;
    change.dropped |= moved;
    return true;
  };
  function.code.erase (
      std::remove_if (function.code.begin (), function.code.end (), goes),
      function.code.end ());
  return change;
}

/* Whether the text of FUNCTION has just COUNT pushes and pops.  */
bool
has_stack_lists (const image &whole, const routine &function, size_t count)
{
  const std::string_view text
      = whole.files.objects[image::object_of (function)].code.assembly;
  const std::vector<std::string_view> lines = lines_of (text.substr (
      function.origin->begin, function.origin->end - function.origin->begin));
  return size_t (std::count_if (lines.begin (), lines.end (), may_push_or_pop))
         == count;
}

/* A push is short only with low registers.  Some that nothing needs after the
   pops take the place of the high ones.  */
frame_change
narrow_push (image &whole, routine &function, register_set idle)
{
  std::vector<instruction *> lists;
  register_set listed = 0, in_use = 0;
  bool has_locals = false;
  for (instruction &insn : function.code)
    if (const operation &op = whole.code.operation_of (insn);
        const std::optional<register_set> own = stack_list (op.code))
      {
        if (insn.joined || (listed && *own != listed))
          return {};
        listed = *own;
        lists.push_back (&insn);
        in_use |= op.kind == flow::exit ? op.uses
                  : op.loads            ? (&insn)[1].live
                                        : 0;
      }
    else
      has_locals |= op.reads_stack_pointer;
  const register_set high = listed & ~short_list_registers;
  register_set fillers = 0;
  for (unsigned regno = 4; regno-- > 1;)
    if (!((listed | in_use) & only (regno))
        && __builtin_popcountll (fillers) < __builtin_popcountll (high))
      fillers |= only (regno);
  /* A scratch register in the list may stand for a local.  Only r3 is also
     there just to align the stack.  */
  const register_set scratch = listed & ~function.origin->preserved;
  if (!high || high & ~idle || scratch & ~(has_locals ? 0 : only (3))
      || __builtin_popcountll (fillers) != __builtin_popcountll (high)
      || !has_stack_lists (whole, function, lists.size ()))
    return {};
  const register_set changed = (listed & ~high) | fillers;
  for (instruction *insn : lists)
    {
      operation op = whole.code.operation_of (*insn);
      op.code = with_stack_list (op.code, changed);
      op.uses |= op.stores ? fillers : 0;
      op.defs |= op.loads ? fillers : 0;
      op.kills &= ~high;
      insn->operation = whole.code.intern (function.domain, std::move (op));
    }
  return { high, 4 * __builtin_popcountll (high),
           names_in_list (changed) + "lr" };
}

/* A debugger is told that the caller's values are lost.  */
void
edit_directives (image &whole, const routine &function,
                 const frame_change &change)
{
  const object_id id = image::object_of (function);
  const target &machine = whole.code.target_of (function);
  const std::string_view text = whole.files.objects[id].code.assembly;
  for (std::string_view line :
       lines_of (text.substr (function.origin->begin,
                              function.origin->end - function.origin->begin)))
    {
      const machine::statement directive (line);
      const auto replace = [&] (const std::string &other) {
        whole.edits[id][line.data () - text.data ()] = { line.size (), other };
      };
      if (directive.mnemonic == ".save" && change.shift)
        replace ("\t.save {" + change.pushed + '}');
      if (directive.mnemonic != ".cfi_offset")
        continue;
      const std::string column (directive.operands[0]);
      for (unsigned regno = 0; regno < high_registers_bit; regno++)
        if (regno >= machine.dwarf_columns.size ()
            || std::to_string (machine.dwarf_columns[regno]) != column)
          continue;
        else if (change.dropped & only (regno))
          replace ("\t.cfi_undefined " + column);
        else if (change.shift && short_list_registers & only (regno))
          replace ("\t.cfi_offset " + column + ", "
                   + std::to_string (number_in (directive.operands[1]).value ()
                                     + change.shift));
    }
}

void
edit_frames (program &unit, routine &function, const frame_change &change)
{
  for (size_t index = 0; index + 1 < function.code.size (); index++)
    {
      frame_state frame = unit.frame_of (function.code[index]);
      for (auto at = frame.saved.begin (); at != frame.saved.end ();)
        if (change.dropped & only (at->first))
          at = frame.saved.erase (at);
        else
          at++->second.number += change.shift;
      function.code[index].frame = unit.intern (frame);
    }
}

} // namespace

unsigned
drop_saves (image &whole, const script_editor &scripts)
{
  if (whole.processor == EM_X86_64)
    return 0;
  const std::vector<register_set> needs = needs_of_callers (whole, scripts);
  unsigned dropped = 0;
  for (routine_id id = 0; id < needs.size (); id++)
    {
      routine &function = whole.code.routines[id];
      const register_set idle
          = needs[id] == all_registers
                ? 0
                : saved_by (whole.code, function) & ~needs[id];
      if (!idle)
        continue;
      const frame_change change
          = whole.processor == EM_ARM
                ? narrow_push (whole, function, idle)
                : delete_saves (whole.code, function, idle);
      if (!change.dropped)
        continue;
      edit_directives (whole, function, change);
      edit_frames (whole.code, function, change);
      function.origin->is_revised = true;
      dropped += __builtin_popcountll (change.dropped);
    }
  return dropped;
}

} // namespace peepx::link
