// Decides one instance of a rule.

#pragma once

#include "check/rules.h"

#include <functional>
#include <z3++.h>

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

// Setting up Z3 costs more than an easy proof, so one judge hears several.  The
// work that a proof takes depends a little on those before it.
class judge
{
public:
  explicit judge (const target_facts &target) : m_target (target) {}

  // Calls TAKES_LONG once if the proof goes past a fixed amount of work.
  verdict decide (const instance &rule,
                  const std::function<void ()> &takes_long);

  // Whether some code matches RULE and meets its conditions; nothing if that is
  // not known.
  std::optional<bool> can_apply (const instance &rule);

private:
  const target_facts &m_target;
  z3::context m_z3;
};

} // namespace peepx::prove
