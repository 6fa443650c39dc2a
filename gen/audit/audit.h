// Decides whether a define_peephole2 is right, as it is written.
//
// source/    reads what the back end defines: iterators, predicates, C++
// symbolic/  matches the pattern against unknown instructions and runs its C++,
//            once for each form that the operands can take
// model/     runs the matched and the emitted instructions, and compares them

#pragma once

#include "audit/source/sources.h"

namespace peepx::audit
{

enum class outcome
{
  proved,
  refuted,  // There is a counterexample, and nothing was left out.
  doubtful, // There is one, but something that was left out may exclude it.
  undecided
};

constexpr const char *never_applies = "it can never apply";

struct verdict
{
  outcome kind = outcome::proved;
  std::string reason;   // What differs, or why there is no answer.
  std::string instance; // The values of the iterators that REASON is about.
  std::set<std::string> left_out;
  std::vector<std::string> example;
  unsigned instances = 0, cases = 0;
};

verdict audit_peephole (const md_node &peephole, back_end_sources &sources);

} // namespace peepx::audit
