/* What an instruction does, by its RTL.  */

#pragma once

#include "outline/machine/target.h"

namespace peepx::machine
{

struct effects
{
  /* All but the text.  A fence, if the instruction cannot move.  */
  operation found;
  memory_area area;
};

/* LITERAL is the constant that INSN loads from a pool, or null.  */
effects effects_of (rtx_insn *insn, const target &machine, rtx literal);

register_set registers_in (const HARD_REG_SET &, const target &machine);

bool has_stack_arguments (const rtx_insn *call);

/* The label of a jump that has just one and does not return, or null.  */
rtx_insn *branch_target (const rtx_insn *insn);

} // namespace peepx::machine
