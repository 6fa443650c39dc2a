/* What one instruction does to registers and spill slots.  */

#pragma once

#include "registers/rtl/read.h"

namespace peepx::registers
{

class describer
{
public:
  explicit describer (const place_map &);

  /* Fills in a step and its site.  Each operand gets a place where its web
     belongs.  Unless MAY_CHANGE, the step is rigid.  */
  void describe (rtx_insn *, bool may_change, step &, site &);

private:
  void find_choices (rtx_insn *, site &);
  place_set places_for_class (reg_class);
  place_set places_for_mode (machine_mode);
  place_set places_for_operand (rtx_insn *, int number);
  void add (step &, site &, place, rtx *where, bool is_read, bool is_written,
            bool is_early);
  void add_registers (rtx_insn *, step &, site &);
  void classify (rtx_insn *, step &);
  value_id number_of_constant (const_rtx set);

  const place_map &places;
  /* For the current instruction, each register that is a part of an operand
     with a constraint, and what the constraint allows.  */
  std::vector<std::pair<rtx *, place_set>> choices;
  std::array<std::optional<place_set>, N_REG_CLASSES> by_class;
  std::map<machine_mode, place_set> by_mode;
  /* The constants that have numbers, by a hash.  */
  std::multimap<unsigned, std::pair<const_rtx, value_id>> constants;
};

} // namespace peepx::registers
