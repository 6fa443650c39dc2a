// Splits a rule file into tokens.

#pragma once

#include "syntax/input_error.h"

namespace peepx::syntax
{

enum class token_kind
{
  name,
  number, // Anything that starts with a digit.
  string, // TEXT has no quotes or escapes.
  cxx,    // TEXT has no backquotes.
  punctuation,
  newline,
  invalid, // TEXT says what is wrong.
  end
};

struct token
{
  token_kind kind = token_kind::end;
  std::string text;
  std::size_t begin = 0, end = 0; // Offsets in the file.
  std::string comment;            // The comment lines directly above.
};

// The last two tokens are a newline and the end.  Blank lines give none.
std::vector<token> tokenize (std::string_view text);

bool is_name_character (char c);

} // namespace peepx::syntax
