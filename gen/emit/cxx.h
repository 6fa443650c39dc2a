// Rules as C++ matchers, for the run time in plugin/rules.

#pragma once

#include "check/rules.h"
#include "support/output.h"

namespace peepx
{

// rtl-matchers.cc and gimple-matchers.cc, with paths relative to the output
// folder.  Reports an error if FILES are for more than one back end, or use
// what a matcher cannot do.
std::vector<output_file> emit_cxx (const std::vector<rule_file> &files,
                                   diagnostics &);

// Why emit_cxx refuses the rule, or why it could never fire in a plugin.
std::optional<std::string> why_not_in_plugin (const rule &, const rule_file &);

// "NAME = VALUES", by which a plugin names a fact that is false.
std::string fact_text (const declared_fact &);

} // namespace peepx
