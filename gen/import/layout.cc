#include "import/layout.h"

#include "syntax/cxx_text.h"

#include <cctype>

namespace peepx
{

std::string
filled (const std::string &head, const std::vector<std::string> &items,
        std::string_view separator, std::string_view line_end,
        std::string_view line_start)
{
  constexpr std::size_t width = 120;
  std::string text = head;
  std::size_t line = 0;
  for (const std::string &item : items)
    {
      if (&item == items.data ())
        text += item;
      else if (text.size () - line + separator.size () + item.size ()
                   + line_end.size ()
               <= width)
        text.append (separator).append (item);
      else
        {
          line = text.append (line_end).append ("\n").size ();
          text.append (8, ' ').append (line_start).append (item);
        }
    }
  return text + "\n";
}

bool
can_reflow (std::string_view code)
{
  return !has_line_comment (code)
         && code_only (code).find ('#') == std::string::npos;
}

std::string
reflowed (std::string_view code)
{
  code = trimmed (code);
  if (!can_reflow (code))
    return std::string (code);
  const std::string outline = code_only (code);
  std::string result;
  char quote = 0;
  for (std::size_t i = 0; i < code.size (); ++i)
    {
      if (outline[i] == '"' || outline[i] == '\'')
        quote = quote == outline[i] ? '\0' : outline[i];
      if (quote || !std::isspace (static_cast<unsigned char> (code[i])))
        result += code[i];
      else if (result.empty () || result.back () != ' ')
        result += ' ';
    }
  return result;
}

std::string
backquoted (std::string_view code)
{
  std::string text = "`";
  for (const char c : code)
    text.append (c == '`' ? 2 : 1, c);
  return text + "`";
}

std::string
rule_string (std::string_view text)
{
  std::string result = "\"";
  for (const char c : text)
    result.append (c == '"' || c == '\\' ? "\\" : "").push_back (c);
  return result + '"';
}

} // namespace peepx
