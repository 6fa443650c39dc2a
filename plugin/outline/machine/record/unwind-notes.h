/* Reads what GCC's unwind and exception notes say of each instruction.

   A tail must repeat its callers' unwind state, and a call must stay in its
   exception region.  The states also tell where the return address is, and so
   whether a call may overwrite the link register.  */

#pragma once

#include "outline/machine/targets/back-end.h"

namespace peepx::machine
{

/* The `frame' and `region' of an instruction.  */
struct table_place
{
  frame_id frame;
  uint32_t region;
};

using table_places = std::unordered_map<const rtx_insn *, table_place>;

/* One serves a whole unit.  */
class unwind_notes
{
public:
  /* Whether `read' may be called for the current function.  */
  bool are_available ();

  /* Reads the notes of the current function.  That must happen before `final',
     which deletes them as it writes them out.  Where GCC has no use for them
     they are made all the same, so that -g, which needs them, changes no
     decision.  */
  table_places read (program &unit, const target &machine);

private:
  void make_missing_notes ();

  std::optional<bool> unit_has_dwarf_tables;
  opt_pass *note_maker = nullptr;
};

} // namespace peepx::machine
