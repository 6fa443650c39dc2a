/* How much of a repeat a convention can hold, going by its text alone.

     mov x0, x19;  bl f;  mov w1, 3;  bl g;  ldr x30, [sp], 16;  ret
     |-- leaf --------|                                  ends in a sibling call
     |-- framed ------------------------|                likewise
     |-- tail ---------------------------------------------------|

   What is found here holds for every copy, so it is worked out once.  */

#pragma once

#include "outline/machine/search/stream.h"
#include "outline/machine/code/target.h"

namespace peepx::machine
{

/* A run of operations that can be a body of one convention.  */
struct shape
{
  const convention *abi;
  position length = 0;
  /* Its last operation is a call that becomes a jump.  The facts below leave
     that one out.  */
  bool ends_in_sibcall = false;
  register_set uses = 0, defs = 0;
  /* HAS_BRANCH covers labels too.  Both ends of each branch are inside.  */
  bool has_branch = false, has_exit = false;
  bool moves_stack = false, has_literal = false;
};

/* The longest shapes of ABI, with a sibling call at the end and without, that
   begin at START and are no longer than LIMIT.  */
std::vector<shape> longest_shapes (const stream &text, position start,
                                   position limit, const convention &abi);

/* By how much the stack pointer in a body of ABI is below its caller's.  */
int stack_shift (const convention &abi, const target &machine);

/* How OP is written in a body of ABI, or nothing if it cannot be.  */
std::optional<snippet> code_in_body (const operation &op, const convention &abi,
                                     const target &machine);

/* Likewise for the call that ends a body and is written as a jump.  */
std::optional<snippet> sibcall_in_body (const operation &call,
                                        const target &machine);

} // namespace peepx::machine
