// The part of the layout that deals with prose.  Only spaces and line breaks
// change.

#include "syntax/cxx_text.h"
#include "syntax/lexer.h"
#include "upstream/gnu_layout.h"

#include <algorithm>

namespace peepx::gnu
{
namespace
{

// LINE with two spaces after a sentence, one before a parenthesis, and none
// before a closing one.
std::string
respaced (std::string_view line)
{
  const std::size_t indent
      = std::min (line.find_first_not_of (" \t"), line.size ());
  std::string text (std::min<std::size_t> (indent, 6), ' ');
  std::size_t gap = 0;
  char last = ' ';
  for (const char c : line.substr (indent))
    {
      if (c == ' ' || c == '\t')
        {
          ++gap;
          continue;
        }
      if (c == ')')
        gap = 0;
      else if (c == '(' && syntax::is_name_character (last))
        gap = 1;
      else if (gap > 0 && last == '.')
        gap = 2;
      text.append (std::min<std::size_t> (gap, 7), ' ') += last = c;
      gap = 0;
    }
  return last == ' ' ? "" : text;
}

// The last space within WIDTH that would leave no operator at the end of a
// line.
std::size_t
place_to_cut (const std::string &line, std::size_t width)
{
  const std::string_view operators = "-+*/%<>=&|^? ";
  std::size_t cut = line.rfind (' ', width);
  while (cut != line.npos && cut > 0
         && operators.find (line[cut - 1]) != line.npos)
    cut = line.rfind (' ', cut - 1);
  return cut;
}

} // namespace

std::vector<std::string>
comment_lines (std::string_view text, std::size_t width)
{
  std::vector<std::string> lines;
  std::string carried;
  while (!text.empty ())
    {
      const std::string_view given
          = text.substr (0, text.find_first_of ("\n\r"));
      text.remove_prefix (std::min (given.size () + 1, text.size ()));
      // What did not fit on the line above runs on into a line of prose.
      const bool is_prose = !given.empty () && given[0] != ' ';
      if (!carried.empty () && !is_prose)
        lines.push_back (carried);
      std::string line = respaced (carried.empty () || !is_prose
                                       ? std::string (given)
                                       : carried + " " + std::string (given));
      const std::size_t indent
          = line.empty () ? 0 : line.find_first_not_of (' ');
      bool was_cut = false;
      for (std::size_t cut = 0;
           line.size () > width
           && (cut = place_to_cut (line, width)) != line.npos
           && cut > indent + 2;
           was_cut = true)
        {
          lines.push_back (line.substr (0, cut));
          line = std::string (indent ? indent + 2 : 0, ' ')
                 + std::string (trimmed (line.substr (cut)));
        }
      carried = was_cut && indent == 0 ? line : "";
      if (carried.empty ())
        lines.push_back (line);
    }
  if (!carried.empty ())
    lines.push_back (carried);
  return lines;
}

std::string
c_comment (std::string_view text, std::size_t column)
{
  std::string safe (text);
  for (const char *mark : { "*/", "/*" })
    for (std::size_t at = 0; (at = safe.find (mark, at)) != safe.npos;)
      safe.insert (++at, " ");
  if (!safe.empty () && syntax::is_name_character (safe.back ()))
    safe += '.';
  std::string result;
  for (const std::string &line : comment_lines (
           safe, line_width - std::min<std::size_t> (column, 40) - 7))
    {
      const std::string_view words = trimmed (line);
      result += result.empty () ? "/* "
                : line.empty ()
                    ? "\n"
                    : new_line (column + 3 + line.size () - words.size ());
      result += words;
    }
  return (result.empty () ? "/*" : result) + "  */";
}

} // namespace peepx::gnu
