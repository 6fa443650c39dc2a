// The little that the generator needs to know about the C++ it passes on.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace peepx
{

// TEXT with the insides of its string and character literals, and its
// comments, turned to spaces.  Offsets stay as they are.
std::string code_only (std::string_view text);

// Whether every bracket, literal and comment that TEXT opens is closed.
bool is_balanced (std::string_view text);

// TEXT cut at each SEPARATOR outside brackets; the pieces are trimmed.
std::vector<std::string> split_outside_brackets (std::string_view text,
                                                 std::string_view separator);

// Whether the expression TEXT can stand beside && with no parentheses.
bool binds_as_and (std::string_view text);

// Whether TEXT holds a // comment, so that its line breaks matter.
bool has_line_comment (std::string_view text);

// Whether the name WORD occurs in TEXT outside literals and comments.
bool mentions_word (std::string_view text, std::string_view word);

std::string_view trimmed (std::string_view text);
std::string lower_case (std::string text);
std::string upper_case (std::string text);

} // namespace peepx
