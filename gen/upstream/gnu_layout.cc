#include "upstream/gnu_layout.h"

#include "syntax/cxx_text.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <cctype>
#include <tuple>

namespace peepx::gnu
{
namespace
{

constexpr std::size_t nowhere = std::string::npos;

bool
is_blank (char c)
{
  return std::isspace (static_cast<unsigned char> (c));
}

int
depth_change (char c)
{
  return (c == '(' || c == '[' || c == '{')
         - (c == ')' || c == ']' || c == '}');
}

// The offsets in MASK, outside brackets, at which one of SYMBOLS starts.
std::vector<std::size_t>
find_outside (std::string_view mask,
              const std::vector<std::string_view> &symbols)
{
  std::vector<std::size_t> found;
  int depth = 0;
  for (std::size_t i = 0; i < mask.size (); depth += depth_change (mask[i++]))
    for (const std::string_view symbol : symbols)
      if (depth == 0 && mask.substr (i, symbol.size ()) == symbol)
        found.push_back (i);
  return found;
}

// The offset after the bracket that closes the one at OPEN.
std::size_t
end_of_group (std::string_view mask, std::size_t open)
{
  int depth = 0;
  for (std::size_t i = open; i < mask.size (); ++i)
    if ((depth += depth_change (mask[i])) == 0)
      return i + 1;
  return mask.size ();
}

// A .md file puts a backslash before each quote and backslash.
std::size_t
width_of (std::string_view text)
{
  return text.size () + std::count_if (text.begin (), text.end (), [] (char c) {
           return c == '"' || c == '\\';
         });
}

struct layout
{
  std::string text;
  std::size_t end = 0;    // The column after it.
  std::size_t excess = 0; // How far its lines pass the margin.
  std::size_t breaks = 0;
  std::size_t tears
      = 0; // The columns of calls that are parted from their names.

  void append (const layout &more)
  {
    text += more.text;
    end = more.end;
    excess += more.excess;
    breaks += more.breaks;
    tears += more.tears;
  }

  void write (std::string_view more)
  {
    text += more;
    end += width_of (more);
  }

  void go_to (std::size_t column)
  {
    text += new_line (column);
    end = column;
    ++breaks;
  }

  bool beats (const layout &other) const
  {
    return std::tuple (excess, tears, breaks)
           < std::tuple (other.excess, other.tears, other.breaks);
  }
};

// Breaks an expression at its loosest operators first.
class line_breaker
{
public:
  layout lay_out (std::string_view text, std::size_t column, std::size_t tail)
  {
    static const std::vector<std::vector<std::string_view>> levels
        = { { "; " },
            { ", " },
            { " = ", " |= ", " &= " },
            { " ? ", " : " },
            { " || " },
            { " && " },
            { " | " },
            { " ^ " },
            { " & " },
            { " == ", " != " },
            { " < ", " <= ", " > ", " >= " },
            { " << ", " >> " },
            { " + ", " - " },
            { " * ", " / ", " % " } };
    ++m_steps;
    const std::size_t end = column + width_of (text);
    if (end + tail <= line_width)
      return { std::string (text), end };
    const std::string mask = masked (text);
    for (const std::vector<std::string_view> &symbols : levels)
      if (const auto cuts = find_outside (mask, symbols); !cuts.empty ())
        return symbols[0] == " = "
                   ? assignment (text, cuts[0], column, tail)
                   : series (text, cuts, symbols[0], column, tail);
    const std::vector<std::size_t> groups = find_outside (mask, { "(" });
    if (groups.empty ())
      return { std::string (text), end, end + tail - line_width };
    return group (text, groups.back (), end_of_group (mask, groups.back ()),
                  column, tail);
  }

private:
  // Second tries would take exponential time on a deep expression.
  bool may_retry () const { return m_steps < 5000; }

  layout series (std::string_view text, std::vector<std::size_t> cuts,
                 std::string_view symbol, std::size_t column, std::size_t tail)
  {
    const bool trails = symbol[0] != ' ';
    const bool stacks = symbol == " || " || symbol == " && " || symbol == " ? ";
    cuts.push_back (text.size ());
    layout result{ "", column };
    std::size_t start = 0;
    bool was_broken = false;
    for (const std::size_t cut : cuts)
      {
        const bool is_last = cut == text.size ();
        std::string_view piece = text.substr (start, cut - start);
        const std::size_t room = is_last ? tail : trails;
        if (start > 0
            && (stacks || was_broken
                || result.end + 1 + width_of (piece) + room > line_width))
          result.go_to (column);
        else if (start > 0)
          result.write (" ");
        if (start > 0 && !trails)
          {
            const std::size_t length = piece.find (' ') + 1;
            result.write (piece.substr (0, length));
            piece.remove_prefix (length);
          }
        const layout own = lay_out (piece, result.end, room);
        was_broken = own.breaks > 0;
        result.append (own);
        if (trails && !is_last)
          result.write (symbol.substr (0, 1));
        start = cut + 1 + trails;
      }
    return result;
  }

  layout assignment (std::string_view text, std::size_t cut, std::size_t column,
                     std::size_t tail)
  {
    const std::size_t value = text.find (' ', cut + 1) + 1;
    layout beside = lay_out (text.substr (0, cut), column, 0), below = beside;
    beside.write (text.substr (cut, value - cut));
    beside.append (lay_out (text.substr (value), beside.end, tail));
    if (!may_retry ())
      return beside;
    below.go_to (column + 2);
    below.write (text.substr (cut + 1, value - cut - 1));
    below.append (lay_out (text.substr (value), below.end, tail));
    return below.beats (beside) ? below : beside;
  }

  layout group (std::string_view text, std::size_t open, std::size_t close,
                std::size_t column, std::size_t tail)
  {
    const std::string_view inside = text.substr (open + 1, close - open - 2),
                           after = text.substr (close - 1);
    const auto finish = [&] (layout start) {
      start.write ("(");
      start.append (lay_out (inside, start.end, tail + width_of (after)));
      start.write (after);
      return start;
    };
    layout head{ "", column };
    head.write (text.substr (0, open));
    const layout beside = finish (head);
    if (beside.excess + beside.tears == 0 || open < 4 || !may_retry ())
      return beside;
    head = lay_out (trimmed (text.substr (0, open)), column, 0);
    head.go_to (column + 1);
    head.tears += column;
    const layout below = finish (head);
    return below.beats (beside) ? below : beside;
  }

  std::size_t m_steps = 0;
};

// Indents the statements of tidied C++ by their structure.
class statement_writer
{
public:
  explicit statement_writer (std::string text)
      : m_text (std::move (text)), m_mask (masked (m_text))
  {
  }

  std::string run (std::size_t column)
  {
    while (!rest ().empty ())
      statement (column);
    return std::move (m_out);
  }

private:
  std::string_view rest ()
  {
    m_at = std::min (m_mask.find_first_not_of (' ', m_at), m_mask.size ());
    return std::string_view (m_mask).substr (m_at);
  }

  bool starts_with (std::string_view word)
  {
    const std::string_view next = rest ();
    return next.substr (0, word.size ()) == word
           && (next.size () == word.size ()
               || !syntax::is_name_character (next[word.size ()])
               || !syntax::is_name_character (word.back ()));
  }

  void write_to (std::size_t end, std::size_t column, std::size_t tail = 0)
  {
    m_out += expression (m_text.substr (m_at, end - m_at), column, tail);
    m_at = end;
  }

  void start_line (std::size_t column, std::string_view word = "")
  {
    m_out += new_line (column) + std::string (word);
    m_at += word.size ();
  }

  // What follows the keyword of an if, a loop or a switch.
  void controlled (std::size_t column, std::size_t offset, bool is_if)
  {
    write_to (end_of_group (m_mask, m_mask.find ('(', m_at)), column + offset);
    statement (column + 2);
    if (!is_if || !starts_with ("else"))
      return;
    start_line (column, "else");
    if (!starts_with ("if"))
      return statement (column + 2);
    m_out += ' ';
    controlled (column, 5, true);
  }

  void statement (std::size_t column)
  {
    for (; starts_with ("/*"); m_at = m_mask.find ("*/", m_at) + 2)
      m_out += new_line (column)
               + c_comment (trimmed (m_text.substr (
                                m_at + 2, m_mask.find ("*/", m_at) - m_at - 2)),
                            column);
    if (rest ().empty () || starts_with ("}"))
      return;
    if (starts_with ("{"))
      {
        start_line (column, "{");
        while (!rest ().empty () && !starts_with ("}"))
          statement (column + 2);
        return start_line (column, "}");
      }
    if (starts_with ("do"))
      {
        start_line (column, "do");
        statement (column + 2);
      }
    else if (starts_with ("if") || starts_with ("for") || starts_with ("while")
             || starts_with ("switch"))
      {
        start_line (column);
        return controlled (column, 0, starts_with ("if"));
      }
    const bool is_label = starts_with ("case") || starts_with ("default");
    const std::vector<std::size_t> ends
        = find_outside (rest (), { is_label ? ": " : ";", ";", "}" });
    start_line (is_label ? column - 2 : column);
    write_to (ends.empty () ? m_text.size () : m_at + ends[0], column, 1);
    if (m_at < m_text.size () && m_text[m_at] != '}')
      m_out += m_text[m_at++];
  }

  const std::string m_text, m_mask;
  std::size_t m_at = 0;
  std::string m_out;
};

} // namespace

std::string
new_line (std::size_t column)
{
  return "\n" + std::string (column / 8, '\t') + std::string (column % 8, ' ');
}

std::string
masked (std::string_view cxx)
{
  std::string mask (cxx);
  std::size_t word = 0;
  bool separates_digits = false;
  for (std::size_t i = 0; i < cxx.size (); ++i)
    {
      // Where the name or number that reaches I starts.
      if (i == 0
          || (!syntax::is_name_character (cxx[i - 1]) && !separates_digits))
        word = i;
      separates_digits
          = cxx[i] == '\'' && word < i
            && std::isdigit (static_cast<unsigned char> (cxx[word]));
      const std::string_view two = cxx.substr (i, 2);
      std::string_view close;
      if (two == "/*" || two == "//")
        close = two == "/*" ? "*/" : "\n";
      else if (cxx[i] == '"' || (cxx[i] == '\'' && !separates_digits))
        close = cxx.substr (i, 1);
      else
        continue;
      const bool is_literal = two[0] != '/';
      for (i += is_literal ? 1 : 2;
           i < cxx.size () && cxx.substr (i, close.size ()) != close; ++i)
        {
          if (is_literal && cxx[i] == '\\' && i + 1 < cxx.size ())
            mask[i++] = '`';
          mask[i] = '`';
        }
      i += close.size () - 1;
    }
  return mask;
}

bool
is_delicate (std::string_view cxx)
{
  const std::string mask = masked (cxx);
  return mask.find ("//") != nowhere || mask.find ("R\"") != nowhere
         || mask.find ('#') != nowhere || cxx.find ("\\\n") != nowhere
         || !is_balanced (cxx);
}

std::string
tidied (std::string_view cxx)
{
  if (is_delicate (cxx))
    return std::string (cxx);
  const std::string mask = masked (cxx);
  std::string text;
  bool wants_space = false;
  for (std::size_t i = 0; i < cxx.size (); ++i)
    {
      const char c = mask[i], last = text.empty () ? '(' : text.back ();
      if (is_blank (c))
        {
          wants_space = true;
          continue;
        }
      const bool follows_name = syntax::is_name_character (last);
      const bool is_logical
          = mask.compare (i, 2, "&&") == 0 || mask.compare (i, 2, "||") == 0;
      if (c != '`' && last != '(' && c != ')' && c != ',' && c != ';'
          && (c != '[' || !follows_name)
          && (wants_space || is_logical || (c == '(' && follows_name)))
        text += ' ';
      text += cxx.substr (i, 1 + is_logical);
      i += is_logical;
      wants_space = is_logical || c == ',';
    }
  return text;
}

std::vector<std::string>
conjuncts (const std::string &condition)
{
  if (is_delicate (condition))
    return { condition };
  std::vector<std::string> arms;
  for (const std::string &arm :
       split_outside_brackets (tidied (condition), "&&"))
    if (const std::string inside
        = arm.size () > 2 ? arm.substr (1, arm.size () - 2) : "";
        !inside.empty () && arm[0] == '(' && arm.back () == ')'
        && is_balanced (inside) && binds_as_and (inside))
      for (std::string &each : conjuncts (inside))
        arms.push_back (std::move (each));
    else
      arms.push_back (arm);
  return arms;
}

std::vector<std::string>
words_outside_brackets (const std::string &text)
{
  std::vector<std::string> words;
  std::size_t start = 0;
  for (const std::size_t cut : find_outside (masked (text + " "), { " " }))
    {
      words.push_back (text.substr (start, cut - start));
      start = cut + 1;
    }
  return words;
}

std::string
expression (const std::string &cxx, std::size_t column, std::size_t tail)
{
  if (is_delicate (cxx))
    return cxx;
  // Comments get lines of their own: after the code if they end it, and
  // otherwise before.
  std::string code = tidied (cxx), before, after;
  for (std::size_t start = 0; (start = masked (code).find ("/*")) != nowhere;)
    {
      const std::size_t end = masked (code).find ("*/", start + 2) + 2;
      const std::string comment = c_comment (
          trimmed (code.substr (start + 2, end - start - 4)), column);
      if (end == code.size ())
        after += new_line (column) + comment;
      else
        before += comment + new_line (column);
      code = tidied (code.replace (start, end - start, " "));
    }
  return before + line_breaker ().lay_out (code, column, tail).text + after;
}

std::string
statements (const std::string &cxx, std::size_t column)
{
  if (is_delicate (cxx))
    return new_line (column) + std::string (trimmed (cxx));
  return statement_writer (tidied (cxx)).run (column);
}

} // namespace peepx::gnu
