// The side conditions that keep a rule from code and targets on which algebra
// is not enough: byte order, alignment, the stack and wide registers.

#pragma once

#include "check/rules.h"

namespace peepx
{

std::vector<side_condition> target_conditions (const instance &rule,
                                               const target_facts &target);

// Those of them that no proof can show to be needed, because they say that the
// real registers are as the prover has them.  Even a verbatim rule has these.
std::vector<side_condition> model_conditions (const instance &rule,
                                              const target_facts &target);

// Whether RULE knows where a register lies in relation to one whose mode has no
// known size.  No condition makes the prover's registers the real ones then.
bool relates_register_of_unknown_size (const instance &rule,
                                       const target_facts &target);

// Whether RULE knows the numbers of two registers, and so may know them to be
// neighbours.
bool may_know_neighbours (const instance &rule);

} // namespace peepx
