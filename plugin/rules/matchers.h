// What peepx-gen writes for a set of rules.

#pragma once

#include <cstddef>

namespace peepx::rules
{

class window;
class gimple_site;

// Each tries the rules in their order, and says whether one fired.
bool apply_rtl_rule (window &);
bool apply_early_gimple_rule (gimple_site &);
bool apply_late_gimple_rule (gimple_site &);

// The most insns that a rule matches; 0 if there is no RTL rule.
extern const std::size_t longest_rtl_match;

} // namespace peepx::rules
