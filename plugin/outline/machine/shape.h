/* How much of a repeat a convention can hold, going by its text alone.  */

#pragma once

#include "outline/machine/stream.h"
#include "outline/machine/target.h"

namespace peepx::machine
{

/* A run of operations that can be a body of one convention.  */
struct shape
{
  const convention *linkage;
  position length = 0;
  /* Its last operation is a call that becomes a jump.  The facts below leave
     that one out.  */
  bool closes_with_jump = false;
  register_set uses = 0, defs = 0;
  bool has_branch = false, has_exit = false;
  bool moves_stack = false, has_literal = false;
};

/* The longest shapes of LINKAGE, without a closing jump and with one, that
   begin at START and are no longer than LIMIT.  */
std::vector<shape> longest_shapes (const stream &text, position start,
                                   position limit, const convention &linkage);

/* By how much the stack pointer in a body of LINKAGE is below its caller's.  */
int stack_shift (const convention &linkage, const target &machine);

/* How OP is written in a body of LINKAGE, or nothing if it cannot be.  */
std::optional<snippet> code_in_body (const operation &op,
                                     const convention &linkage,
                                     const target &machine);

/* Likewise for the call that closes a body.  */
std::optional<snippet> closing_jump (const operation &call,
                                     const target &machine);

} // namespace peepx::machine
