// `peepx-gen import`: turns define_peephole2 patterns into rules.  Each rule is
// read back and lowered, and kept only if that gives the patterns it came from.

#pragma once

#include "check/rules.h"

#include <functional>

namespace peepx
{

struct imported_rules
{
  std::string text;
  unsigned found = 0, imported = 0, proved = 0;
};

// Whether the one rule of a file has a proof.
using proof_test = std::function<bool (const rule_file &)>;

// TARGET may be empty, if the path of SOURCE tells the back end.  A pattern
// that is left out draws a warning; a rule with no proof is marked `trusted`.
imported_rules import_md (const source_file &source, std::string target,
                          const proof_test &has_proof, diagnostics &report);

} // namespace peepx
