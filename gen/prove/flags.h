// The condition codes, and what each of their modes can tell.

#pragma once

#include "prove/claim.h"

namespace peepx::prove
{

// The flags that a comparison of A with B leaves in MODE.  A mode for the carry
// has a known meaning only if A is written as a sum.
term compare_into_flags (const target_facts &target, const value_type &mode,
                         const term &a, const term &b, bool a_is_sum = false);

// The truth of the comparison CODE of FLAGS, read in MODE, with 0.
term test_flags (const target_facts &target, const value_type &mode, op code,
                 const term &flags);

// Whether every test that may be made of the flags BEFORE gives the same on
// AFTER.
term flags_serve_as (const term &before, const term &after);

} // namespace peepx::prove
