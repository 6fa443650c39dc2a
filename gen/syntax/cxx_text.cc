#include "syntax/cxx_text.h"

#include "syntax/lexer.h"

#include <algorithm>
#include <cctype>

namespace peepx
{
namespace
{

constexpr auto npos = std::string_view::npos;

struct scan
{
  std::string code;
  bool is_closed = true;
  bool has_line_comment = false;
};

// The offset after the literal that opens at BEGIN, or npos.
std::size_t
end_of_literal (std::string_view text, std::size_t begin)
{
  if (text[begin] == '"' && begin > 0 && text[begin - 1] == 'R')
    {
      const std::size_t open = text.find ('(', begin);
      if (open == npos)
        return npos;
      const std::string close
          = ")" + std::string (text.substr (begin + 1, open - begin - 1)) + '"';
      const std::size_t end = text.find (close, open);
      return end == npos ? npos : end + close.size ();
    }
  for (std::size_t i = begin + 1; i < text.size (); ++i)
    if (text[i] == '\\')
      ++i;
    else if (text[i] == text[begin])
      return i + 1;
  return npos;
}

scan
scan_text (std::string_view text)
{
  scan result{ std::string (text) };
  bool in_number = false;
  for (std::size_t i = 0; i < text.size ();)
    {
      const char c = text[i];
      std::size_t end = 0;
      if (text.substr (i, 2) == "//")
        {
          end = std::min (text.find ('\n', i), text.size ());
          result.has_line_comment = true;
        }
      else if (text.substr (i, 2) == "/*")
        {
          end = text.find ("*/", i + 2);
          end += end == npos ? 0 : 2;
        }
      else if (c == '"' || (c == '\'' && !in_number))
        end = end_of_literal (text, i);
      else
        {
          const bool starts_word
              = i == 0 || !syntax::is_name_character (text[i - 1]);
          in_number = in_number ? syntax::is_name_character (c) || c == '\''
                                : starts_word && c >= '0' && c <= '9';
          ++i;
          continue;
        }
      result.is_closed &= end != npos;
      end = std::min (end, text.size ());
      result.code.replace (i, end - i, end - i, ' ');
      if (c != '/')
        result.code[i] = result.code[end - 1] = c;
      in_number = false;
      i = end;
    }
  return result;
}

// code_only, with the insides of brackets turned to spaces as well.
std::string
outside_brackets (std::string_view text)
{
  std::string code = code_only (text);
  int depth = 0;
  for (char &c : code)
    if (c == '(' || c == '[' || c == '{')
      c = depth++ ? ' ' : c;
    else if (c == ')' || c == ']' || c == '}')
      c = --depth ? ' ' : c;
    else if (depth)
      c = ' ';
  return code;
}

} // namespace

std::string
code_only (std::string_view text)
{
  return scan_text (text).code;
}

bool
has_line_comment (std::string_view text)
{
  return scan_text (text).has_line_comment;
}

bool
is_balanced (std::string_view text)
{
  const scan scanned = scan_text (text);
  const std::string_view opening = "([{", closing = ")]}";
  std::string awaited;
  for (const char c : scanned.code)
    if (opening.find (c) != npos)
      awaited += closing[opening.find (c)];
    else if (closing.find (c) != npos)
      {
        if (awaited.empty () || awaited.back () != c)
          return false;
        awaited.pop_back ();
      }
  return scanned.is_closed && awaited.empty ();
}

std::vector<std::string>
split_outside_brackets (std::string_view text, std::string_view separator)
{
  const std::string code = outside_brackets (text);
  std::vector<std::string> pieces;
  for (std::size_t begin = 0;;)
    {
      const std::size_t end = code.find (separator, begin);
      pieces.emplace_back (trimmed (text.substr (begin, end - begin)));
      if (end == npos)
        return pieces;
      begin = end + separator.size ();
    }
}

bool
binds_as_and (std::string_view text)
{
  std::string code = outside_brackets (text);
  if (code.find ("<<=") != npos || code.find (">>=") != npos)
    return false;
  for (std::string_view comparison : { "==", "!=", "<=", ">=" })
    for (std::size_t at = 0; (at = code.find (comparison, at)) != npos;)
      code.replace (at, 2, "  ");
  return code.find ("||") == npos && code.find_first_of ("?,=") == npos
         && !mentions_word (code, "or");
}

bool
mentions_word (std::string_view text, std::string_view word)
{
  const std::string code = " " + code_only (text) + " ";
  for (std::size_t at = 0; (at = code.find (word, at)) != npos; ++at)
    if (!syntax::is_name_character (code[at - 1])
        && !syntax::is_name_character (code[at + word.size ()]))
      return true;
  return false;
}

std::string
lower_case (std::string text)
{
  std::transform (text.begin (), text.end (), text.begin (),
                  [] (unsigned char c) { return std::tolower (c); });
  return text;
}

std::string
upper_case (std::string text)
{
  std::transform (text.begin (), text.end (), text.begin (),
                  [] (unsigned char c) { return std::toupper (c); });
  return text;
}

std::string_view
trimmed (std::string_view text)
{
  const std::string_view space = " \t\n\r\f";
  text.remove_prefix (std::min (text.find_first_not_of (space), text.size ()));
  return text.substr (0, text.find_last_not_of (space) + 1);
}

} // namespace peepx
