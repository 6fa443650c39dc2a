// Reads expressions and instructions from a stream of tokens.

#pragma once

#include "syntax/lexer.h"
#include "syntax/tree.h"

namespace peepx::syntax
{

// The words that open a clause, and those that open a declaration or a rule.
const std::vector<std::string> &clause_keywords ();
const std::vector<std::string> &file_keywords ();
bool is_keyword (std::string_view word);

// How tightly the binary operator SPELLING binds; higher is tighter.
int precedence (std::string_view spelling);

// Every member that reads throws input_error at a token it cannot take.
class expression_parser
{
public:
  explicit expression_parser (const source_file &source);

protected:
  const token &peek (std::size_t ahead = 0) const;
  const token &take ();
  source_place here () const;
  bool at (std::string_view word, std::size_t ahead = 0) const;
  bool at (token_kind kind) const { return peek ().kind == kind; }
  bool accept (std::string_view word);
  void expect (std::string_view word);
  [[noreturn]] void fail (const std::string &expected) const;

  // Steps over a line break, unless a new clause starts after it.
  void continue_line ();
  bool at_keyword (std::size_t ahead = 0) const;
  std::size_t position () const { return m_at; }
  void reset_nesting () { m_nesting = m_parentheses = 0; }

  node leaf (node_kind kind, std::string text) const;
  node name (const std::string &what);
  node hyphenated_name (const std::string &what);
  node mode ();
  node string ();
  node cxx ();
  std::size_t small_number ();
  std::optional<node> operator_symbol ();
  node expression ();
  node instruction ();

private:
  class nested;

  bool touches_next (std::size_t ahead = 0) const;
  std::size_t operator_length () const;
  bool at_infix ();
  node part ();
  node binary (int loosest);
  node unary ();
  node primary ();
  node name_or_call ();

  const source_file &m_source;
  std::vector<token> m_tokens;
  std::size_t m_at = 0;
  std::size_t m_nesting = 0;
  std::size_t m_parentheses = 0;
};

} // namespace peepx::syntax
