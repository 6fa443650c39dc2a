#include "emit/spelling.h"

#include <sstream>

namespace peepx::spelling
{

std::string
outer_operators (const std::string &text)
{
  std::string outside;
  int depth = 0;
  for (const char c : code_only (text))
    {
      depth += c == '(' || c == '[' || c == '{';
      outside += depth > 0 ? 'x' : c;
      depth -= c == ')' || c == ']' || c == '}';
    }
  std::string found;
  std::istringstream words (outside);
  for (std::string word; words >> word;)
    if (const std::size_t start = word.find_first_not_of ("-~!");
        start == word.npos || word == ":"
        || word.find_first_of ("+-*/%<>=!&|^?,;", start) != word.npos)
      found += " " + word + " ";
  return found;
}

static bool
is_parenthesized (const std::string &text)
{
  return text.size () > 2 && text.front () == '(' && text.back () == ')'
         && is_balanced (text.substr (1, text.size () - 2))
         && !has_line_comment (text);
}

std::string
loosened (const std::string &text, std::string_view allowed)
{
  if (!is_parenthesized (text))
    return text;
  std::string inside = text.substr (1, text.size () - 2);
  std::istringstream symbols (outer_operators (inside));
  for (std::string symbol; symbols >> symbol;)
    if (allowed.find (" " + symbol + " ") == allowed.npos)
      return text;
  return inside;
}

std::string
bare (const std::string &text)
{
  return loosened (text, " * / % + - << >> < <= > >= == != & ^ | && || ? : ");
}

std::string
call (const std::string &function, std::initializer_list<std::string> args)
{
  std::string text;
  for (const std::string &arg : args)
    text += (text.empty () ? "" : ", ") + bare (arg);
  return function + " (" + text + ")";
}

std::string
infix (const std::string &a, const std::string &symbol, const std::string &b)
{
  const bool is_sum = symbol == "+" || symbol == "-";
  const bool chains = symbol == "*" || symbol == "&" || symbol == "|";
  return "("
         + loosened (a, is_sum   ? " + - * "
                        : chains ? " " + symbol + " "
                                 : "")
         + " " + symbol + " " + loosened (b, is_sum ? " * " : "") + ")";
}

std::string
relation (const std::string &a, const std::string &symbol, const std::string &b)
{
  return loosened (a, " + - * ") + " " + symbol + " " + loosened (b, " + - * ");
}

std::string
integer_text (const mpz_class &value)
{
  // Masks read better in hexadecimal.
  const std::string digits
      = value > 4096 ? "0x" + value.get_str (16) : value.get_str ();
  if (value.fits_sint_p ())
    return digits;
  return mpz_class (-value).fits_slong_p ()
             ? call ("HOST_WIDE_INT_C", { digits })
             : "HOST_WIDE_INT_MIN";
}

} // namespace peepx::spelling
