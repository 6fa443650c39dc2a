// C++ as a list of tokens, and the expansion of macros in it.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace peepx::audit
{

// A token's spelling tells its kind.
using token_list = std::vector<std::string>;

struct macro
{
  std::optional<token_list> parameters; // Null if it takes no parentheses.
  token_list body;
};

// Null if the name is no macro.
using macro_finder = std::function<const macro *(const std::string &)>;

bool is_identifier (std::string_view token);
bool has_prefix (std::string_view text, std::string_view prefix);
bool has_suffix (std::string_view text, std::string_view suffix);
std::string in_lower_case (std::string text);
std::string in_upper_case (std::string text);

// TEXT without its comments and its escaped line breaks.
std::string without_comments (std::string_view text);

token_list tokens_of (std::string_view code);

// The position after the bracket that closes the one at OPEN, or the end.
std::size_t after_brackets (const token_list &tokens, std::size_t open);

// What stands between the bracket at OPEN and its partner, cut at its commas.
std::vector<token_list> arguments_at (const token_list &tokens,
                                      std::size_t open);

// An expansion that grows too large gives the one token "#", which is no C++.
token_list expanded (const token_list &tokens, const macro_finder &find);

} // namespace peepx::audit
