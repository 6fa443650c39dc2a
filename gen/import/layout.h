// Laying out the text of imported rules.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace peepx
{

// HEAD and then ITEMS, as many on a line as fit, with SEPARATOR between two.
// Where the line breaks instead, it ends in LINE_END and the next, which is
// indented, starts with LINE_START.
std::string filled (const std::string &head,
                    const std::vector<std::string> &items,
                    std::string_view separator, std::string_view line_end,
                    std::string_view line_start = "");

// Whether the line breaks of the C++ CODE are only layout.
bool can_reflow (std::string_view code);

// CODE with each run of white space outside its literals as one space, if it
// can be reflowed.
std::string reflowed (std::string_view code);

std::string backquoted (std::string_view code);
std::string rule_string (std::string_view text);

} // namespace peepx
