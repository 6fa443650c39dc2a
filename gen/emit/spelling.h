// Putting C++ expressions together.

#pragma once

#include "check/operators.h"
#include "syntax/cxx_text.h"
#include "syntax/lexer.h"

#include <algorithm>

namespace peepx::spelling
{

// The binary operators of the generated TEXT that are outside its brackets,
// each with a space on either side.
std::string outer_operators (const std::string &text);

// TEXT without its parentheses, if all the operators within are among ALLOWED.
std::string loosened (const std::string &text, std::string_view allowed);

// TEXT without any parentheses that an argument can do without.
std::string bare (const std::string &text);

std::string call (const std::string &function,
                  std::initializer_list<std::string> args);

// "(A SYMBOL B)", with only the inner parentheses that a reader expects.
std::string infix (const std::string &a, const std::string &symbol,
                   const std::string &b);

// "A SYMBOL B" for a comparison.
std::string relation (const std::string &a, const std::string &symbol,
                      const std::string &b);

// VALUE, which fits a HOST_WIDE_INT, with a signed type.
std::string integer_text (const mpz_class &value);

inline std::string
joined (const std::vector<std::string> &terms, const std::string &symbol)
{
  std::string text;
  for (const std::string &term : terms)
    text += (text.empty () ? "" : " " + symbol + " ") + term;
  return terms.size () > 1 ? "(" + text + ")" : text;
}

inline std::string
choice (const std::string &test, const std::string &yes, const std::string &no)
{
  return "(" + test + " ? " + loosened (yes, " + - * << >> ") + " : " + no
         + ")";
}

// A // comment must not swallow what follows it.
inline std::string
closed (const std::string &cxx)
{
  return has_line_comment (cxx) ? cxx + "\n" : cxx;
}

// Whether CXX is a name, or a call of one.
inline bool
is_primary (const std::string &cxx)
{
  const auto name_end
      = std::find_if_not (cxx.begin (), cxx.end (), syntax::is_name_character);
  const std::string rest (trimmed (std::string (name_end, cxx.end ())));
  return rest.empty ()
         || (rest.front () == '(' && rest.back () == ')'
             && is_balanced (rest.substr (1, rest.size () - 2)));
}

inline std::string
primary (const std::string &cxx)
{
  return is_primary (cxx) ? cxx : "(" + closed (cxx) + ")";
}

// The C operator for KIND, without its sign.
inline std::string
c_symbol (op kind)
{
  const operator_info &info = *info_of (kind);
  return std::string (info.symbol.substr (info.signedness != sign::either));
}

} // namespace peepx::spelling
