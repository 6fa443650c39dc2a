#include "syntax/lexer.h"

#include "syntax/limits.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace peepx::syntax
{

bool
is_name_character (char c)
{
  return std::isalnum (static_cast<unsigned char> (c)) || c == '_';
}

namespace
{

class lexer
{
public:
  explicit lexer (std::string_view text) : m_text (text) {}

  std::vector<token> run ()
  {
    while (m_at < m_text.size () && m_tokens.size () < limits::tokens)
      step ();
    if (m_at < m_text.size ())
      {
        m_tokens.clear ();
        add (token_kind::invalid, m_at,
             "a file may have at most " + std::to_string (limits::tokens)
                 + " tokens");
      }
    end_line ();
    add (token_kind::end, m_at, "");
    return std::move (m_tokens);
  }

private:
  char peek (std::size_t ahead = 0) const
  {
    return m_at + ahead < m_text.size () ? m_text[m_at + ahead] : '\0';
  }

  bool line_is_empty () const
  {
    return m_tokens.empty () || m_tokens.back ().kind == token_kind::newline;
  }

  void add (token_kind kind, std::size_t begin, std::string_view text)
  {
    m_tokens.push_back ({ kind, std::string (text), begin, m_at,
                          std::exchange (m_comment, {}) });
  }

  void add_from (token_kind kind, std::size_t begin)
  {
    add (kind, begin, m_text.substr (begin, m_at - begin));
  }

  void end_line ()
  {
    if (!line_is_empty ())
      add (token_kind::newline, m_at, "");
    m_comment.clear ();
  }

  void step ()
  {
    const char c = peek ();
    if (c == '\n')
      {
        end_line ();
        ++m_at;
      }
    else if (std::isspace (static_cast<unsigned char> (c)))
      ++m_at;
    else if (c == '#')
      comment ();
    else if (c == '"')
      string ();
    else if (c == '`')
      cxx ();
    else if (is_name_character (c))
      word ();
    else
      punctuation ();
  }

  void comment ()
  {
    const std::size_t end = std::min (m_text.find ('\n', m_at), m_text.size ());
    std::string_view line = m_text.substr (m_at + 1, end - m_at - 1);
    m_at = end;
    if (!line_is_empty ())
      return;
    line = line.substr (0, line.find_last_not_of (" \t\r") + 1);
    if (!line.empty () && (line[0] == ' ' || line[0] == '\t'))
      line.remove_prefix (1);
    if (!m_comment.empty ())
      m_comment += '\n';
    m_comment += line;
    m_at += m_at < m_text.size ();
  }

  void word ()
  {
    const std::size_t begin = m_at;
    const bool is_number = std::isdigit (static_cast<unsigned char> (peek ()));
    while (is_name_character (peek ()))
      ++m_at;
    add_from (is_number ? token_kind::number : token_kind::name, begin);
  }

  // A backslash escapes a quote or a backslash, and is otherwise itself.
  void string ()
  {
    const std::size_t begin = m_at++;
    std::string text;
    for (; peek () != '"'; ++m_at)
      {
        if (peek () == '\n' || peek () == '\0')
          return add (token_kind::invalid, begin, "missing closing '\"'");
        m_at += peek () == '\\' && (peek (1) == '"' || peek (1) == '\\');
        text += peek ();
      }
    ++m_at;
    add (token_kind::string, begin, text);
  }

  // Two backquotes stand for one.
  void cxx ()
  {
    const std::size_t begin = m_at++;
    std::string text;
    for (; peek () != '`' || peek (1) == '`'; ++m_at)
      {
        if (peek () == '\0')
          {
            m_at = begin + 1;
            return add (token_kind::invalid, begin, "missing closing '`'");
          }
        m_at += peek () == '`';
        text += peek ();
      }
    ++m_at;
    add (token_kind::cxx, begin, text);
  }

  void punctuation ()
  {
    const std::size_t begin = m_at;
    for (std::string_view pair :
         { "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", ".." })
      if (m_text.substr (m_at, 2) == pair)
        {
          m_at += 2;
          return add_from (token_kind::punctuation, begin);
        }
    const char c = m_text[m_at++];
    if (std::string_view ("+-*/%&|^~!<>=?:;,.()").find (c)
        != std::string_view::npos)
      return add_from (token_kind::punctuation, begin);
    if (std::isgraph (static_cast<unsigned char> (c)))
      return add (token_kind::invalid, begin, "stray " + in_quotes ({ &c, 1 }));
    add (token_kind::invalid, begin,
         m_text.substr (begin, 2) == "\xC2\xA0"
             ? "a no-break space; use a plain one"
             : "only comments, strings and C++ may hold characters that are "
               "not printable ASCII");
  }

  std::string_view m_text;
  std::size_t m_at = 0;
  std::string m_comment;
  std::vector<token> m_tokens;
};

} // namespace

std::vector<token>
tokenize (std::string_view text)
{
  return lexer (text).run ();
}

} // namespace peepx::syntax
