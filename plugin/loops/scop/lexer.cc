#include "loops/scop/lexer.h"

#include "loops/scop/words.h"

#include <algorithm>
#include <charconv>

namespace peepx::loops
{
namespace
{

constexpr std::string_view blanks = " \t\r";

bool
is_among (char c, std::string_view some)
{
  return some.find (c) != std::string_view::npos;
}

/* The length of the word that TEXT starts with.  */
std::size_t
word_length (std::string_view text)
{
  if (!text.empty () && is_among (text[0], words::punctuation))
    return 1;
  auto ends_word = [] (char c) {
    return is_among (c, blanks) || is_among (c, words::punctuation);
  };
  return std::find_if (text.begin (), text.end (), ends_word) - text.begin ();
}

/* DIGITS as a T, if that is all they are and it fits.  */
template <typename T>
std::optional<T>
as_number (std::string_view digits)
{
  T value = 0;
  const char *end = digits.data () + digits.size ();
  const auto [stop, fault] = std::from_chars (digits.data (), end, value);
  return fault == std::errc () && stop == end ? std::optional (value)
                                              : std::nullopt;
}

} // namespace

std::string_view
lexer::line ()
{
  if (failed ())
    return {};
  m_next = std::min (m_text.find_first_not_of (blanks, m_next), m_text.size ());
  return m_text.substr (m_next, m_text.find ('\n', m_next) - m_next);
}

std::string_view
lexer::take (std::size_t length)
{
  m_last = m_next;
  m_next += length;
  return m_text.substr (m_last, length);
}

bool
lexer::at_line_end ()
{
  return line ().empty ();
}

void
lexer::skip_blank_lines ()
{
  while (!failed () && at_line_end () && m_next < m_text.size ())
    m_next++;
}

void
lexer::end_line ()
{
  if (!at_line_end ())
    fail_expecting ("the end of the line");
  skip_blank_lines ();
}

std::string_view
lexer::word ()
{
  return take (word_length (line ()));
}

/* Reads ahead in a copy, so that a phrase which matches only in part takes
   nothing.  */
bool
lexer::accept (std::string_view phrase)
{
  lexer wanted (phrase), ahead = *this;
  while (!wanted.at_line_end ())
    if (wanted.word () != ahead.word ())
      return false;
  line ();
  take (ahead.m_next - m_next);
  return true;
}

void
lexer::expect (std::string_view phrase)
{
  if (!accept (phrase))
    fail_expecting ("`" + std::string (phrase) + "'");
}

std::int64_t
lexer::integer (std::int64_t least, std::int64_t most)
{
  const auto value = as_number<std::int64_t> (lexer (*this).word ());
  if (!value || *value < least || *value > most)
    {
      fail_expecting (value ? "a number from " + std::to_string (least) + " to "
                                  + std::to_string (most)
                            : "a number");
      return least;
    }
  word ();
  return *value;
}

std::optional<unsigned>
lexer::accept_numbered (char letter)
{
  const std::string_view next = lexer (*this).word ();
  if (next.empty () || next[0] != letter)
    return std::nullopt;
  const auto number = as_number<unsigned> (next.substr (1));
  if (number)
    word ();
  return number;
}

std::string
lexer::braces ()
{
  const std::size_t close = line ().rfind ('}');
  if (close != std::string_view::npos)
    return std::string (take (close + 1));
  fail_expecting ("isl's notation, in braces");
  return {};
}

std::string
lexer::rest_of_line ()
{
  return std::string (take (line ().size ()));
}

void
lexer::fail (const std::string &problem)
{
  if (failed ())
    return;
  const std::string_view before = m_text.substr (0, m_last);
  /* On the first line this wraps round to 0.  */
  const std::size_t line_start = before.rfind ('\n') + 1;
  m_error = { unsigned (std::count (before.begin (), before.end (), '\n') + 1),
              unsigned (m_last - line_start + 1), problem };
}

void
lexer::fail_expecting (const std::string &wanted)
{
  const std::string found (word ());
  fail ("expected " + wanted + ", found "
        + (!found.empty ()           ? "`" + found + "'"
           : m_next < m_text.size () ? "the end of the line"
                                     : "the end of the text"));
}

} // namespace peepx::loops
