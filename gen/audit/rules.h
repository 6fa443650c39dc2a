// Proves the `verbatim` rules of a file that names its `backend`, as the
// patterns that they would be there.

#pragma once

#include "prove/prove.h"

namespace peepx::audit
{

// The checker has taken those rules on trust, and SUMMARY counts them so.  Each
// is now counted as proved, or reported.
void prove_with_back_end (rule_file &file, proof_summary &summary,
                          diagnostics &faults);

} // namespace peepx::audit
