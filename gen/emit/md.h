// Writes rules as GCC's own source has them: RTL rules as patterns for a back
// end to include, and GIMPLE rules for match.pd.

#pragma once

#include "emit/peephole.h"

namespace peepx
{

struct md_options
{
  // The forms of the back end's description, whose iterators and predicates
  // are to be used.
  std::vector<md_node> back_end;
  bool expands = false;         // A pattern for each instance, with its label.
  bool checks_new_insns = true; // A pattern FAILs if the target lacks one.
};

std::string emit_md (const rule_file &rules, const md_options &options = {});

// Why emit_md leaves R out, if it does.
std::optional<std::string> why_not_upstream (const rule &r,
                                             const rule_file &rules);

} // namespace peepx
