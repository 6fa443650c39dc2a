/* Reads GCC's unwind notes, and writes unwind directives for bodies.  */

#pragma once

#include "outline/machine/target.h"

namespace peepx::machine
{

/* What the unwind and exception tables say of an instruction.  */
struct table_place
{
  frame_id frame;
  uint32_t region;
};

using table_places = std::unordered_map<const rtx_insn *, table_place>;

/* Whether `read_unwind_notes' may be called for the current function.  */
bool unwind_notes_available ();

/* Reads the notes of the current function, which GCC deletes as it writes them
   out.  Where GCC has no use for them they are made all the same, so that -g,
   which needs them, changes no decision.  */
table_places read_unwind_notes (program &unit, const target &machine);

/* The state of every function, and called body, at its first instruction.  */
frame_state entry_frame (const target &);

/* The directives that lead from one state to another, and their size in the
   table.  RETURN_COLUMN is the DWARF number of the return address.  */
snippet frame_directives (const frame_state &from, const frame_state &to,
                          unsigned return_column);

unsigned dwarf_column (unsigned regno);

/* The column that holds the return address of bodies of LINKAGE.  */
unsigned return_column (const convention &linkage);

/* The state after a STEP of a convention.  */
frame_state frame_after (frame_state, const step &);

} // namespace peepx::machine
