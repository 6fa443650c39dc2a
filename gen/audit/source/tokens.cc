#include "audit/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace peepx::audit
{
namespace
{

bool
is_word_character (char c)
{
  return std::isalnum (static_cast<unsigned char> (c)) || c == '_';
}

// The position after the string or character that starts at AT.
std::size_t
after_literal (std::string_view text, std::size_t at)
{
  const char quote = text[at++];
  while (at < text.size () && text[at] != quote && text[at] != '\n')
    at += text[at] == '\\' ? 2 : 1;
  return std::min (at + 1, text.size ());
}

std::size_t
token_length (std::string_view text)
{
  if (text[0] == '"' || text[0] == '\'')
    return after_literal (text, 0);
  if (is_word_character (text[0]))
    return std::find_if_not (text.begin (), text.end (), is_word_character)
           - text.begin ();
  for (const std::string_view symbol :
       { "<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
         "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
         "*=",  "/=",  "%=",  "&=", "|=", "^=", "::", "##" })
    if (text[0] == symbol[0] && text.substr (0, symbol.size ()) == symbol)
      return symbol.size ();
  return 1;
}

class expander
{
public:
  explicit expander (const macro_finder &find) : m_find (find) {}

  bool is_exhausted () const { return m_work > most_work; }

  void append (const token_list &in, token_list &out)
  {
    for (std::size_t i = 0; i < in.size () && !is_exhausted (); ++m_work)
      {
        const macro *found = usable (in[i]);
        const bool is_called = i + 1 < in.size () && in[i + 1] == "(";
        if (!found || (found->parameters && !is_called))
          {
            out.push_back (in[i++]);
            continue;
          }
        const token_list body = found->parameters
                                    ? applied (*found, arguments_at (in, i + 1))
                                    : found->body;
        m_active.push_back (in[i]);
        append (body, out);
        m_active.pop_back ();
        i = found->parameters ? after_brackets (in, i + 1) : i + 1;
      }
  }

private:
  static constexpr std::size_t most_work = 200'000, deepest = 100;

  const macro *usable (const std::string &name)
  {
    if (m_active.size () > deepest)
      m_work = most_work + 1;
    return is_identifier (name)
                   && std::find (m_active.begin (), m_active.end (), name)
                          == m_active.end ()
               ? m_find (name)
               : nullptr;
  }

  token_list applied (const macro &used, const std::vector<token_list> &given)
  {
    const token_list &names = *used.parameters, &body = used.body;
    if (given.size () != names.size ())
      return { "#" };
    token_list result;
    for (std::size_t i = 0; i < body.size (); ++i)
      {
        const std::size_t index
            = std::find (names.begin (), names.end (), body[i])
              - names.begin ();
        const bool joins = i > 0 && body[i - 1] == "##" && !result.empty ();
        token_list piece;
        if (index == names.size () && body[i] != "##")
          piece = { body[i] };
        else if (index < names.size ()
                 && (joins || (i + 1 < body.size () && body[i + 1] == "##")))
          piece = given[index];
        else if (index < names.size ())
          {
            m_active.emplace_back ();
            append (given[index], piece);
            m_active.pop_back ();
          }
        const bool is_pasted = joins && !piece.empty ();
        if (is_pasted)
          result.back () += piece[0];
        result.insert (result.end (), piece.begin () + is_pasted, piece.end ());
      }
    return result;
  }

  const macro_finder &m_find;
  token_list m_active;
  std::size_t m_work = 0;
};

int
nesting_change (const std::string &token)
{
  const char c = token[0];
  return (c == '(' || c == '[' || c == '{')
         - (c == ')' || c == ']' || c == '}');
}

} // namespace

bool
is_identifier (std::string_view token)
{
  return !token.empty () && is_word_character (token[0])
         && !std::isdigit (static_cast<unsigned char> (token[0]));
}

bool
has_prefix (std::string_view text, std::string_view prefix)
{
  return text.substr (0, prefix.size ()) == prefix;
}

bool
has_suffix (std::string_view text, std::string_view suffix)
{
  return text.size () >= suffix.size ()
         && text.substr (text.size () - suffix.size ()) == suffix;
}

std::string
in_lower_case (std::string text)
{
  for (char &c : text)
    c = static_cast<char> (std::tolower (static_cast<unsigned char> (c)));
  return text;
}

std::string
in_upper_case (std::string text)
{
  for (char &c : text)
    c = static_cast<char> (std::toupper (static_cast<unsigned char> (c)));
  return text;
}

std::string
without_comments (std::string_view text)
{
  std::string result;
  const char *const data = text.data ();
  const std::size_t size = text.size ();
  std::size_t kept = 0;
  for (std::size_t at = 0; at + 1 < size;)
    {
      const char c = data[at], next = data[at + 1];
      std::size_t end = at + 2;
      if (c == '/' && next == '*')
        end = std::min (text.find ("*/", end), size - 2) + 2;
      else if (c == '/' && next == '/')
        end = std::min (text.find ('\n', at), size);
      else if (c != '\\' || next != '\n')
        {
          at = c == '"' || c == '\'' ? after_literal (text, at) : at + 1;
          continue;
        }
      result.append (text.substr (kept, at - kept)).push_back (' ');
      kept = at = end;
    }
  return result.append (text.substr (kept));
}

token_list
tokens_of (std::string_view code)
{
  const std::string plain = without_comments (code);
  token_list result;
  for (std::string_view rest = plain; !rest.empty ();)
    if (std::isspace (static_cast<unsigned char> (rest[0])))
      rest.remove_prefix (1);
    else
      rest.remove_prefix (
          result.emplace_back (rest.substr (0, token_length (rest))).size ());
  return result;
}

std::size_t
after_brackets (const token_list &tokens, std::size_t open)
{
  for (int depth = 0; open < tokens.size ();)
    if ((depth += nesting_change (tokens[open++])) <= 0)
      break;
  return open;
}

std::vector<token_list>
arguments_at (const token_list &tokens, std::size_t open)
{
  const std::size_t end = after_brackets (tokens, open);
  std::vector<token_list> result (end > open + 2);
  int depth = 0;
  for (std::size_t i = open + 1; i + 1 < end; ++i)
    {
      depth += nesting_change (tokens[i]);
      if (depth == 0 && tokens[i] == ",")
        result.emplace_back ();
      else
        result.back ().push_back (tokens[i]);
    }
  return result;
}

token_list
expanded (const token_list &tokens, const macro_finder &find)
{
  expander engine (find);
  token_list result;
  engine.append (tokens, result);
  return engine.is_exhausted () ? token_list{ "#" } : result;
}

} // namespace peepx::audit
