// `peepx-gen import`: turns define_peephole2 patterns into rules.  Each rule is
// read back and lowered, and kept only if that gives the patterns it came from.

#pragma once

#include "import/description.h"

#include <functional>
#include <set>

namespace peepx
{

struct imported_rules
{
  std::string text;
  unsigned found = 0, imported = 0, proved = 0;
};

// What is known to be right.  With neither member, nothing is.
struct import_proofs
{
  std::set<const md_form *> proved;

  // Whether the one rule of a file is proved without its back end's help.
  std::function<bool (const rule_file &)> stands_alone;
};

// A pattern that is left out draws a warning; a rule with no proof is marked
// `trusted`.
imported_rules import_md (const back_end_description &files,
                          const import_proofs &proofs, diagnostics &report);

} // namespace peepx
