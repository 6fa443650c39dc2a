#include "outline/machine/frames.h"

#include <debug.h>

#include "outline/machine/assembly.h"
#include "outline/sharing/held-output.h"

/* From dwarf2out.h, which needs a header that plugins are not given.  The
   notes are opaque without it, so they are read as the text that they print. */
extern void output_cfi_directive (FILE *, dw_cfi_node *);

namespace peepx::machine
{
namespace
{

/* Return addresses that are signed come and go with this bit of `opaque'.  */
constexpr unsigned signed_return_address = 1;

std::optional<unsigned>
register_in_column (unsigned column)
{
  for (unsigned regno = 0; regno < high_registers_bit; regno++)
    if (dwarf_column (regno) == column)
      return regno;
  return std::nullopt;
}

std::string
directive (const char *name, std::initializer_list<int> operands)
{
  std::string line = std::string ("\t.cfi_") + name;
  const char *separator = " ";
  for (int operand : operands)
    line += std::exchange (separator, ", ") + std::to_string (operand);
  return line + '\n';
}

void
describe_change (snippet &out, unsigned column, std::optional<saved_value> from,
                 std::optional<saved_value> to)
{
  if (from == to)
    return;
  if (!to)
    out.text += directive ("restore", { int (column) });
  else if (to->where == saved_value::place::stack)
    out.text += directive ("offset", { int (column), to->number });
  else
    out.text += directive ("register",
                           { int (column), int (dwarf_column (to->number)) });
  out.bytes += !to ? 1 : to->where == saved_value::place::stack ? 2 : 3;
}

std::optional<saved_value>
saved_in (const frame_state &state, unsigned regno)
{
  const auto entry = state.saved.find (regno);
  if (entry == state.saved.end ())
    return std::nullopt;
  return entry->second;
}

bool
some_function_has_dwarf_tables ()
{
  const int own_flag = std::exchange (flag_unwind_tables, 1);
  const bool tables_are_dwarf = dwarf2out_do_eh_frame ();
  flag_unwind_tables = own_flag;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (opt_for_fn (node->decl, flag_exceptions)
        || opt_for_fn (node->decl, flag_unwind_tables))
      return tables_are_dwarf;
  return false;
}

void
ensure_unwind_notes ()
{
  if (dwarf2out_do_frame ())
    return;
  static opt_pass *const make_notes = make_pass_dwarf2_frame (g);
  make_notes->execute (cfun);
  /* These would print labels.  The other notes print nothing.  */
  for (rtx_insn *insn = get_insns (), *next; insn; insn = next)
    {
      next = NEXT_INSN (insn);
      if (NOTE_P (insn) && NOTE_KIND (insn) == NOTE_INSN_CFI_LABEL)
        delete_insn (insn);
    }
}

/* Follows the notes of a function from its start.  */
class frame_reader
{
public:
  frame_reader (program &unit, const target &machine);

  /* Takes in a NOTE_INSN_CFI.  Returns false if it is one for exception tables
     only, and left the state alone.  */
  bool read (const rtx_insn *note);

  /* The cold part of a function has a table entry of its own.  */
  void restart ();

  frame_id current ();

private:
  void save (unsigned column, std::optional<saved_value> value);
  void set_base (unsigned column);
  void set_offset (long offset);

  program &unit;
  const target &machine;
  FILE *printer = nullptr;
  held_output printed{ printer };
  frame_state state;
  std::vector<frame_state> remembered;
  std::optional<frame_id> known_id;
};

frame_reader::frame_reader (program &unit, const target &machine)
    : unit (unit), machine (machine), state (entry_frame (machine))
{
}

void
frame_reader::save (unsigned column, std::optional<saved_value> value)
{
  const std::optional<unsigned> regno = register_in_column (column);
  if (column == DWARF_FRAME_RETURN_COLUMN)
    state.return_address = value ? value : entry_frame (machine).return_address;
  else if (!regno)
    state.opaque += 2;
  else if (value)
    state.saved[*regno] = *value;
  else
    state.saved.erase (*regno);
}

void
frame_reader::set_base (unsigned column)
{
  if (const std::optional<unsigned> regno = register_in_column (column))
    state.base = *regno;
  else
    state.opaque += 2;
}

void
frame_reader::set_offset (long offset)
{
  state.offset = offset;
  state.opaque += 2 * (state.offset != offset);
}

bool
frame_reader::read (const rtx_insn *note)
{
  const size_t begin = printed.size ();
  output_cfi_directive (printer, NOTE_CFI (note));
  const statement line (printed.text ().substr (begin));
  const auto is = [&] (const char *name) { return line.mnemonic == name; };
  const auto operand = [&] (size_t i) { return *number_in (line.operands[i]); };
  known_id.reset ();
  if (is (".cfi_GNU_args_size"))
    return false;
  if (is (".cfi_offset"))
    save (operand (0), { { saved_value::place::stack, int (operand (1)) } });
  else if (is (".cfi_restore"))
    save (operand (0), std::nullopt);
  else if (is (".cfi_def_cfa") || is (".cfi_def_cfa_register"))
    {
      set_base (operand (0));
      set_offset (is (".cfi_def_cfa") ? operand (1) : state.offset);
    }
  else if (is (".cfi_def_cfa_offset"))
    set_offset (operand (0));
  else if (is (".cfi_remember_state"))
    remembered.push_back (state);
  else if (is (".cfi_restore_state"))
    {
      state = remembered.back ();
      remembered.pop_back ();
    }
  else if (is (".cfi_window_save") || is (".cfi_negate_ra_state"))
    state.opaque ^= signed_return_address;
  else
    state.opaque += 2;
  return true;
}

void
frame_reader::restart ()
{
  state = entry_frame (machine);
  known_id.reset ();
}

frame_id
frame_reader::current ()
{
  if (!known_id)
    known_id = unit.intern (state);
  return *known_id;
}

} // namespace

unsigned
dwarf_column (unsigned regno)
{
  return DWARF_FRAME_REGNUM (regno);
}

unsigned
return_column (const convention &linkage)
{
  return linkage.link ? dwarf_column (*linkage.link)
                      : DWARF_FRAME_RETURN_COLUMN;
}

frame_state
entry_frame (const target &machine)
{
  frame_state state;
  state.offset = machine.pushed_by_call;
  if (machine.pushed_by_call)
    state.return_address
        = saved_value{ saved_value::place::stack, -machine.pushed_by_call };
  return state;
}

/* The first notes that GCC makes fix, for the whole unit, whether it writes
   unwind directives.  Notes that only the outliner wants must not do that for
   functions with other options, as there are when C and C++ meet at link
   time.  */
bool
unwind_notes_available ()
{
  static const bool needs_directives = some_function_has_dwarf_tables ();
  return dwarf2out_do_eh_frame () || !needs_directives;
}

table_places
read_unwind_notes (program &unit, const target &machine)
{
  ensure_unwind_notes ();
  frame_reader reader (unit, machine);
  table_places places;
  uint32_t region = 0;
  for (const rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (!NOTE_P (insn))
      places[insn] = { reader.current (), region };
    else if (NOTE_KIND (insn) == NOTE_INSN_CFI)
      region += !reader.read (insn);
    else if (NOTE_KIND (insn) == NOTE_INSN_SWITCH_TEXT_SECTIONS)
      reader.restart ();
    else
      region += NOTE_KIND (insn) == NOTE_INSN_EH_REGION_BEG
                || NOTE_KIND (insn) == NOTE_INSN_EH_REGION_END;
  return places;
}

snippet
frame_directives (const frame_state &from, const frame_state &to,
                  unsigned return_column)
{
  snippet out;
  const int offset_bytes = to.offset < 128 ? 1 : 2;
  if (from.base != to.base)
    out = { directive ("def_cfa", { int (dwarf_column (to.base)), to.offset }),
            2 + offset_bytes };
  else if (from.offset != to.offset)
    out = { directive ("def_cfa_offset", { to.offset }), 1 + offset_bytes };
  describe_change (out, return_column, from.return_address, to.return_address);
  for (const auto &[regno, value] : to.saved)
    describe_change (out, dwarf_column (regno), saved_in (from, regno), value);
  for (const auto &[regno, value] : from.saved)
    if (!to.saved.count (regno))
      describe_change (out, dwarf_column (regno), value, std::nullopt);
  /* The table must first advance to this instruction.  */
  out.bytes += !out.text.empty ();
  return out;
}

frame_state
frame_after (frame_state state, const step &taken)
{
  state.offset += taken.stack_growth;
  state.return_address = taken.return_address;
  if (taken.frame_pointer)
    state.saved[HARD_FRAME_POINTER_REGNUM] = *taken.frame_pointer;
  else if (taken.restores_frame_pointer)
    state.saved.erase (HARD_FRAME_POINTER_REGNUM);
  return state;
}

} // namespace peepx::machine
