// Finds, in a rule's C++, what could change the matched code or emit more.  A
// proof takes C++ for a question, so it must be one.  Of a function only the
// name is known: it is a question unless it reads as a command.

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace peepx
{

// What the expression TEXT does, as in "assigns with '='"; nothing if it only
// asks.
std::optional<std::string> side_effect_of (std::string_view text);

// Whether the statements TEXT can do nothing but FAIL: each is `FAIL;`, under
// an `if` that only asks, or alone.
bool only_fails (std::string_view text);

} // namespace peepx
