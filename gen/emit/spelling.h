// Putting C++ expressions together.

#pragma once

#include "check/operators.h"
#include "syntax/cxx_text.h"
#include "syntax/lexer.h"

#include <algorithm>

namespace peepx::spelling
{

inline std::string
call (const std::string &function, std::initializer_list<std::string> args)
{
  std::string text;
  for (const std::string &arg : args)
    text += (text.empty () ? "" : ", ") + arg;
  return function + " (" + text + ")";
}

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
  return "(" + test + " ? " + yes + " : " + no + ")";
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
