/* Which registers hold a value where.  A site may overwrite only dead ones.

   GCC has dropped its flow graph by the time it writes a function out, and some
   targets change the code after that.  So this works on the list of
   instructions as it was written.  */

#pragma once

#include "outline/machine/record/effects.h"

namespace peepx::machine
{

/* An instruction or a label of the current function.  */
struct flow_node
{
  rtx_insn *insn;
  register_set uses = 0, kills = 0;
  bool continues = true;
  /* For a branch, the index of its label.  */
  std::optional<size_t> target = {};
  /* It may go to any exposed label.  */
  bool jumps_anywhere = false;
  /* For a label, that something other than a plain branch refers to it.  */
  bool exposed = false;
  /* The result: the registers that are live just before it.  */
  register_set live = 0;
};

/* Fills in the edges of NODES, which are in order, and then `live'.  Landing
   pads are left out: they expect nothing of a call-clobbered register.  */
void compute_liveness (std::vector<flow_node> &nodes);

/* The registers that the current function's callers read after it returns.  */
register_set result_registers (const back_end &);

/* The registers that must be taken as live throughout the current function:
   all that its callers expect it to keep.  Call this once GCC has recorded for
   -fipa-ra which it overwrites.  */
register_set preserved_registers (const back_end &);

} // namespace peepx::machine
