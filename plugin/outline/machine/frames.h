/* Reads GCC's unwind notes, and writes unwind directives for bodies.  */

#pragma once

#include "outline/machine/held-output.h"
#include "outline/machine/target.h"

namespace peepx::machine
{

/* Gives the current function unwind notes even where GCC has no use for them,
   so that -g, which needs them, changes no decision.  */
void ensure_unwind_notes ();

/* The state of every function, and called body, at its first instruction.  */
frame_state entry_frame (const target &);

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
