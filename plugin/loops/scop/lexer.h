/* Takes the text of a SCoP apart into words, and knows where each stood.

   The first fault is kept.  From then on the text seems to have ended and
   nothing matches, so a parser's loops wind down without a test at each step.
   It need only ask failed () before it uses what it has read as an index.  */

#pragma once

#include "loops/scop/text.h"

namespace peepx::loops
{

class lexer
{
public:
  explicit lexer (std::string_view text) : m_text (text) {}

  /* Whether the line has no more words.  */
  bool at_line_end ();
  /* Requires that, and moves to the next line that has any.  */
  void end_line ();
  void skip_blank_lines ();

  /* Takes the words of PHRASE, if they all come next.  */
  bool accept (std::string_view phrase);
  void expect (std::string_view phrase);

  /* The next word or sign of punctuation; empty at the end of a line.  */
  std::string_view word ();
  std::int64_t integer (std::int64_t least, std::int64_t most);
  /* Takes a word such as "v12", if one with that LETTER comes next.  */
  std::optional<unsigned> accept_numbered (char letter);
  /* The line as far as its last `}': an object in isl's notation.  */
  std::string braces ();
  std::string rest_of_line ();

  /* Blames what was taken last.  */
  void fail (const std::string &problem);
  /* Blames what comes next, for not being WANTED.  */
  void fail_expecting (const std::string &wanted);
  bool failed () const { return m_error.has_value (); }
  const text_error &error () const { return *m_error; }

private:
  /* What is left of the line, from its next word on.  */
  std::string_view line ();
  std::string_view take (std::size_t length);

  std::string_view m_text;
  /* Offsets of the next character, and of what was taken last.  */
  std::size_t m_next = 0, m_last = 0;
  std::optional<text_error> m_error;
};

} // namespace peepx::loops
