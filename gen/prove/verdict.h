// Decides one instance of a rule.

#pragma once

#include "check/rules.h"

#include <functional>

namespace peepx::prove
{

enum class finding
{
  proved,
  wrong,
  unmodelled
};

struct verdict
{
  finding kind = finding::proved;
  // What is wrong, or why there is no proof.
  std::string reason;
  // The values and circumstances that show the rule to be wrong.
  std::vector<std::string> counterexample;
};

// Calls TAKES_LONG once if the proof goes past a fixed amount of work.
verdict judge (const instance &rule, const target_facts &target,
               const std::function<void ()> &takes_long);

// Whether some code matches RULE and meets its conditions; nothing if that is
// not known.
std::optional<bool> can_apply (const instance &rule,
                               const target_facts &target);

} // namespace peepx::prove
