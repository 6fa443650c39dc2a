// The first step of each command that takes rules: read, check and prove them.

#pragma once

#include "check/rules.h"
#include "policy/policy.h"
#include "support/diagnostics.h"

#include <memory>

namespace peepx
{

struct loaded_rules
{
  std::vector<std::unique_ptr<source_file>> sources;
  std::vector<rule_file> rules;
  policy facts;
};

enum class load_purpose
{
  check,    // Also looks for rules that interfere, and prints the counts.
  peepx_so, // Policy files are welcome.
  rules_only
};

// The result is fit for use only if no error was added to FAULTS.
loaded_rules load_rules (const std::vector<std::string> &paths,
                         load_purpose purpose, diagnostics &faults);

} // namespace peepx
