// One instance of a rule as a pattern that can stand in a back end.
//
// The plugin checks a change before it makes it.  GCC's passes take a pattern
// at its word, so here those checks become a part of the pattern.

#pragma once

#include "upstream/md/md_layout.h"
#include "upstream/md/vocabulary.h"

namespace peepx
{

struct pattern_context
{
  const rule_file &file;
  vocabulary &names;
  mode_spelling modes;
  bool checks_new_insns, adds_offsets;
  std::set<std::size_t> narrow_results;
};

// Why RULE cannot be a define_peephole2, if it cannot.
std::optional<std::string> why_not_peephole (const instance &rule);

// The pattern for RULE; if CONTEXT asks, then those for offsets that are 0.
std::vector<peephole> peepholes_for (const instance &rule,
                                     const pattern_context &context);

// What all constructs share: RULE lowered, with its limits and warnings, and
// with one arm of && in each condition.
peephole lower_for_back_end (const instance &rule,
                             const pattern_context &context);

// How to ask whether the target has an insn: as PREDICATE (PATTERN, MODE).
struct insn_question
{
  std::string predicate, pattern, mode;
};

insn_question question_about (md_node insn, const pattern_context &context);

// Adds statements to PATTERN that FAIL unless the target has its new insns.
void check_new_insns (peephole &pattern, const pattern_context &context);

} // namespace peepx
