#include "outline/machine/record/unwind-notes.h"

#include <debug.h>

#include "outline/machine/code/assembly.h"
#include "outline/machine/code/unwind.h"
#include "outline/sharing/held-output.h"

/* From dwarf2out.h, which needs a header that plugins are not given.  The
   notes are opaque without it, so they are read as the text that they print. */
extern void output_cfi_directive (FILE *, dw_cfi_node *);

namespace peepx::machine
{
namespace
{

/* Return addresses that are signed come and go with this bit of `opaque'.  Any
   other directive that is not understood adds 2, which makes a new state.  */
constexpr unsigned signed_return_address = 1;

std::optional<unsigned>
register_in_column (const target &machine, unsigned column)
{
  const size_t count
      = std::min<size_t> (machine.dwarf_columns.size (), high_registers_bit);
  for (unsigned regno = 0; regno < count; regno++)
    if (machine.dwarf_columns[regno] == column)
      return regno;
  return std::nullopt;
}

/* GCC's test goes by the current function's options, so it is asked with the
   flag set, to learn whether this target's tables are DWARF at all.  */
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

/* Notes where the value of COLUMN is.  Unset means where it was on entry.  */
void
frame_reader::save (unsigned column, std::optional<saved_value> value)
{
  const std::optional<unsigned> regno = register_in_column (machine, column);
  if (column == machine.return_column)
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
  if (const std::optional<unsigned> regno
      = register_in_column (machine, column))
    state.base = *regno;
  else
    state.opaque += 2;
}

/* A frame too large for an int is opaque.  */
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
    save (operand (0), on_stack (operand (1)));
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

/* The first notes that GCC makes fix, for the whole unit, whether it writes
   unwind directives.  Notes that only the outliner wants must not do that for
   functions with other options, as there are when C and C++ meet at link
   time.  */
bool
unwind_notes::are_available ()
{
  if (!unit_has_dwarf_tables)
    unit_has_dwarf_tables = some_function_has_dwarf_tables ();
  return dwarf2out_do_eh_frame () || !*unit_has_dwarf_tables;
}

/* Runs GCC's own pass for them, if GCC has not.  */
void
unwind_notes::make_missing_notes ()
{
  if (dwarf2out_do_frame ())
    return;
  if (!note_maker)
    note_maker = make_pass_dwarf2_frame (g);
  note_maker->execute (cfun);
  /* These would print labels.  The other notes print nothing.  */
  for (rtx_insn *insn = get_insns (), *next; insn; insn = next)
    {
      next = NEXT_INSN (insn);
      if (NOTE_P (insn) && NOTE_KIND (insn) == NOTE_INSN_CFI_LABEL)
        delete_insn (insn);
    }
}

/* A new region begins at each boundary of an exception range, and wherever the
   size of pushed arguments changes, since the unwinder pops those.  */
table_places
unwind_notes::read (program &unit, const target &machine)
{
  make_missing_notes ();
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

} // namespace peepx::machine
