// What the comments above a pattern say about its rule.  Unless noted, each
// text is whole lines.

#pragma once

#include "check/rules.h"

namespace peepx
{

// One sentence, with no line break, that names the rule file.
std::string generated_text (const rule_file &rules);

// Likewise, that says why R is not there.
std::string left_out_text (const rule &r, const std::string &reason);

// The author's comment, and why the rule is trusted if it is.
std::string rule_comment (const rule &r);

// The code before and after, as the rule has it.
std::string change_text (const instance &rule);

// Which operand has which of the rule's names.
std::string operands_text (const instance &rule);

// "FILE:LINE: NAME".
std::string origin_text (const rule &r, const rule_file &rules,
                         const std::string &label);

// The derived conditions, each with its reason.
std::string derived_text (const instance &rule);

} // namespace peepx
