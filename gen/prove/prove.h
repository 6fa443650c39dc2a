// Proves rules with Z3.  doc/proofs.md says what a proof covers.

#pragma once

#include "check/rules.h"

namespace peepx
{

// Counts of rules.  One that is marked `trusted` and needs no trust counts as
// proved.
struct proof_summary
{
  unsigned proved = 0;
  unsigned trusted = 0;
};

// Reports as errors the rules of FILE that are wrong, that can never match, or
// that have no proof and are not marked `trusted`.  With LINT, also warns of
// rules that hide or undo others.
proof_summary prove_rules (const rule_file &file, diagnostics &faults,
                           bool lint);

} // namespace peepx
