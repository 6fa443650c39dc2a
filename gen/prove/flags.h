// The condition codes, and what each of their modes can tell.

#pragma once

#include "prove/claim.h"

namespace peepx::prove
{

// The flags that a comparison of A with B leaves in MODE.  In a mode for the
// carry, back ends also write a test of one bit as a comparison with 0; if
// IS_ARITHMETIC, this is known to be none.
term compare_into_flags (const target_facts &target, const value_type &mode,
                         const term &a, const term &b,
                         bool is_arithmetic = false);

// The truth of the comparison CODE of FLAGS, read in MODE, with 0.
term test_flags (const target_facts &target, const value_type &mode, op code,
                 const term &flags);

// Whether every test that may be made of the flags BEFORE gives the same on
// AFTER.
term flags_serve_as (const term &before, const term &after);

} // namespace peepx::prove
