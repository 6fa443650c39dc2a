// The condition codes, and what each of their modes can tell.

#pragma once

#include "prove/claim.h"

namespace peepx::prove
{

// The flags that a comparison of A with B leaves in MODE.
term compare_into_flags (const target_facts &target, const value_type &mode,
                         const term &a, const term &b);

// The truth of the comparison CODE of FLAGS, read in MODE, with 0.
term test_flags (const target_facts &target, const value_type &mode, op code,
                 const term &flags);

} // namespace peepx::prove
