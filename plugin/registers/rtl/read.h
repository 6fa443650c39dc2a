/* Turns the RTL of the current function into steps and webs.  */

#pragma once

#include "registers/rtl/places.h"

namespace peepx::registers
{

/* Where an operand stands in its instruction.  */
struct mention
{
  rtx *where;
  unsigned operand;
};

/* What ties a step to the RTL.  */
struct site
{
  /* Null for the step that stands for the entry to a handler.  */
  rtx_insn *insn;
  std::vector<mention> mentions;
  /* Operands that may trade places, if there are such.  */
  rtx *commutes[2] = {};
  bool flags_are_live = false;
};

struct reading
{
  code function;
  /* The first steps have a site each, of their own number.  */
  std::vector<site> sites;
  /* By the number that they have in FUNCTION.  */
  std::vector<basic_block> blocks;
};

/* Webs may move to OPEN places only, and none that one of the instructions
   FIXED names may move at all.  */
reading read_function (const place_map &, place_set open,
                       const std::set<rtx_insn *> &fixed);

/* The register that holds the flags, or INVALID_REGNUM.  */
unsigned flags_regno ();

} // namespace peepx::registers
