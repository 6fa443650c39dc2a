// An interrupt may overwrite whatever lies beyond the stack pointer.  The
// prover sees to that where a rule names it; an operand that the rule moves as
// no stack pointer may be moved gets the condition that it is another register.

#pragma once

#include "check/condition_list.h"

namespace peepx
{

void protect_stack (const instance &rule, const target_facts &target,
                    condition_list &conditions);

} // namespace peepx
