/* The registers and spill slots among which the values of the current function
   may move.  */

#pragma once

#include "support/gcc.h"

#include "registers/choice/code.h"

namespace peepx::registers
{

class place_map
{
public:
  /* Spill slots can be told from other memory only just after allocation.  */
  explicit place_map (bool with_slots);

  unsigned count () const { return regnos.size () + slots.size (); }
  place_set all_registers () const { return only (regnos.size ()) - 1; }
  place_set all_slots () const
  {
    return (only (count ()) - 1) & ~all_registers ();
  }
  /* Whether the function has spill slots that are no places.  */
  bool has_other_slots () const { return leaves_slots; }

  /* These give `nowhere' for what is no place.  */
  place of_register (unsigned regno) const { return by_regno[regno]; }
  place of_slot (const_rtx) const;
  place_set of_registers (const HARD_REG_SET &) const;

  unsigned regno_at (place where) const { return regnos[where]; }
  bool is_slot (place where) const { return where >= regnos.size (); }

  /* New RTL for WHERE.  A slot has just one mode.  */
  rtx rtx_at (place where, machine_mode mode) const;

  /* Whether X is an address in the frame, or an argument on the stack, that is
     the same throughout the function.  */
  bool is_fixed_in_frame (const_rtx x) const;

  /* The slots that MEMORY may overlap.  */
  place_set slots_under (const_rtx memory) const;

private:
  void note_store (const_rtx memory);
  void find_slots ();

  std::vector<unsigned> regnos;
  std::vector<rtx> slots;
  std::array<place, FIRST_PSEUDO_REGISTER> by_regno;
  bool leaves_slots = true;
  /* Whether the stack pointer has one value throughout.  */
  bool has_steady_frame = false;
  /* The parameters that are written where they lie on the stack.  */
  std::set<const_tree> written_parameters;
  /* The frame is written only below this offset.  */
  HOST_WIDE_INT end_of_stores = HOST_WIDE_INT_MIN;
};

/* Whether X is a spill slot, or a part of one.  */
bool is_spill (const_rtx x);

} // namespace peepx::registers
