// What a counterexample says about the machine before the window.

#pragma once

#include "prove/rtl/window.h"

namespace peepx::prove
{

// A name for register R.
std::string register_name (const layout &where, unsigned r);

// Fills in the givens and the oddities of RESULT.
void describe_inputs (z3::context &z3, const instance &rule,
                      const layout &where, window &start, claim &result);

} // namespace peepx::prove
