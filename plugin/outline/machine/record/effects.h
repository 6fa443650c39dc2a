/* What an instruction does, by its RTL.

   GCC's dataflow information is stale by the time a function is written, so
   each pattern is scanned afresh.  The scan also finds what must not move at
   all: asm, traps, thread-local accesses, and whatever names a label.  */

#pragma once

#include "outline/machine/targets/back-end.h"

namespace peepx::machine
{

struct effects
{
  /* All but the text.  A fence, if the instruction cannot move.  */
  operation found;
  memory_area area;
};

/* LITERAL is the constant that INSN loads from a pool, or null.  */
effects effects_of (rtx_insn *insn, const back_end &machine, rtx literal);

/* GCC's set as one of ours.  */
register_set registers_in (const HARD_REG_SET &, const back_end &machine);

/* Whether CALL may pass arguments on the stack, so that it needs the stack
   pointer just where its function had it.  */
bool has_stack_arguments (const rtx_insn *call);

/* The label of a jump that has just one and does not return, or null.  */
rtx_insn *branch_target (const rtx_insn *insn);

} // namespace peepx::machine
