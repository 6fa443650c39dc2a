#include "syntax/expression_parser.h"

#include "syntax/cxx_text.h"
#include "syntax/limits.h"

#include <algorithm>
#include <map>

namespace peepx::syntax
{
namespace
{

// An operator that an operand names binds as `<` does.
constexpr int named_precedence = 7;

const std::map<std::string_view, int> binary_operators
    = { { "||", 1 }, { "&&", 2 }, { "|", 3 },  { "^", 4 },  { "&", 5 },
        { "==", 6 }, { "!=", 6 }, { "<", 7 },  { "<=", 7 }, { ">", 7 },
        { ">=", 7 }, { "<<", 8 }, { ">>", 8 }, { "+", 9 },  { "-", 9 },
        { "*", 10 }, { "/", 10 }, { "%", 10 } };

bool
takes_sign (std::string_view spelling)
{
  for (std::string_view known : { "<", "<=", ">", ">=", ">>", "/", "%" })
    if (spelling == known)
      return true;
  return false;
}

[[noreturn]] void
too_deep (const source_place &where)
{
  throw input_error{ where, "an expression may nest at most "
                                + std::to_string (limits::nesting) + " deep" };
}

void
adopt (node &parent, node child)
{
  parent.height = std::max (parent.height, child.height + 1);
  if (parent.height > limits::nesting)
    too_deep (parent.where);
  parent.args.push_back (std::move (child));
}

} // namespace

const std::vector<std::string> &
clause_keywords ()
{
  static const std::vector<std::string> words
      = { "with", "let",  "match", "if",   "assert",
          "cost", "warn", "keep",  "emit", "prepare" };
  return words;
}

const std::vector<std::string> &
file_keywords ()
{
  static const std::vector<std::string> words
      = { "rule",    "target", "word",     "register",  "define",
          "tunable", "list",   "iterator", "attribute", "predicate" };
  return words;
}

bool
is_keyword (std::string_view word)
{
  const auto in = [&] (const std::vector<std::string> &words) {
    return std::find (words.begin (), words.end (), word) != words.end ();
  };
  return in (clause_keywords ()) || in (file_keywords ()) || word == "within";
}

int
precedence (std::string_view spelling)
{
  if (!spelling.empty () && takes_sign (spelling.substr (1))
      && (spelling[0] == 'u' || spelling[0] == 's'))
    spelling.remove_prefix (1);
  const auto found = binary_operators.find (spelling);
  return found == binary_operators.end () ? named_precedence : found->second;
}

// Counts one level of the parser's own recursion.
class expression_parser::nested
{
public:
  explicit nested (expression_parser &parser) : m_parser (parser)
  {
    if (++parser.m_nesting > limits::nesting)
      too_deep (parser.here ());
  }
  nested (const nested &) = delete;
  nested &operator= (const nested &) = delete;
  ~nested () { --m_parser.m_nesting; }

private:
  expression_parser &m_parser;
};

expression_parser::expression_parser (const source_file &source)
    : m_source (source), m_tokens (tokenize (source.text ()))
{
}

const token &
expression_parser::peek (std::size_t ahead) const
{
  return m_tokens[std::min (m_at + ahead, m_tokens.size () - 1)];
}

const token &
expression_parser::take ()
{
  const token &taken = peek ();
  m_at += taken.kind != token_kind::end;
  return taken;
}

source_place
expression_parser::here () const
{
  return { &m_source, peek ().begin };
}

bool
expression_parser::at (std::string_view word, std::size_t ahead) const
{
  const token &next = peek (ahead);
  return (next.kind == token_kind::name || next.kind == token_kind::punctuation)
         && next.text == word;
}

bool
expression_parser::accept (std::string_view word)
{
  if (!at (word))
    return false;
  take ();
  return true;
}

void
expression_parser::expect (std::string_view word)
{
  if (!accept (word))
    fail (in_quotes (word));
}

void
expression_parser::fail (const std::string &expected) const
{
  if (at (token_kind::invalid))
    throw input_error{ here (), peek ().text };
  const std::string found = at (token_kind::newline)  ? "at the end of the line"
                            : at (token_kind::end)    ? "at the end of the file"
                            : at (token_kind::string) ? "before the string"
                            : at (token_kind::cxx)
                                ? "before the C++ text"
                                : "before " + in_quotes (peek ().text);
  throw input_error{ here (), "expected " + expected + " " + found };
}

bool
expression_parser::at_keyword (std::size_t ahead) const
{
  return peek (ahead).kind == token_kind::name
         && is_keyword (peek (ahead).text);
}

void
expression_parser::continue_line ()
{
  if (at (token_kind::newline) && !at_keyword (1)
      && peek (1).kind != token_kind::end)
    take ();
}

bool
expression_parser::touches_next (std::size_t ahead) const
{
  return peek (ahead).end == peek (ahead + 1).begin;
}

node
expression_parser::leaf (node_kind kind, std::string text) const
{
  node result;
  result.kind = kind;
  result.text = std::move (text);
  result.where = result.mode_where = here ();
  return result;
}

node
expression_parser::name (const std::string &what)
{
  if (at_keyword ())
    throw input_error{ here (), "expected " + what + ", but "
                                    + in_quotes (peek ().text)
                                    + " is a keyword" };
  if (!at (token_kind::name))
    fail (what);
  node result = leaf (node_kind::name, peek ().text);
  take ();
  return result;
}

node
expression_parser::hyphenated_name (const std::string &what)
{
  if (!at (token_kind::name))
    fail (what);
  node result = leaf (node_kind::name, peek ().text);
  while (touches_next () && at ("-", 1) && touches_next (1)
         && (peek (2).kind == token_kind::name
             || peek (2).kind == token_kind::number))
    {
      m_at += 2;
      result.text += "-" + peek ().text;
    }
  take ();
  return result;
}

// SI, or an attribute of the back end's: <DWI>, <SWI:MODE>.
node
expression_parser::mode ()
{
  if (!at ("<"))
    return name ("a mode");
  node result = leaf (node_kind::name, "<");
  take ();
  result.text += name ("an attribute").text;
  if (accept (":"))
    result.text += ":" + name ("an attribute").text;
  expect (">");
  result.text += ">";
  return result;
}

node
expression_parser::string ()
{
  if (!at (token_kind::string))
    fail ("a string");
  node result = leaf (node_kind::string, peek ().text);
  take ();
  return result;
}

node
expression_parser::cxx ()
{
  if (!at (token_kind::cxx))
    fail ("C++ in backquotes");
  node result = leaf (node_kind::cxx, "");
  const std::size_t begin = peek ().begin + 1;
  const std::string &text = take ().text;
  const std::string code = code_only (text);
  if (trimmed (code).empty ())
    throw input_error{ result.where, "there is no C++ in these backquotes" };
  if (!is_balanced (text))
    throw input_error{ result.where,
                       "this C++ leaves a bracket, quote or comment open" };
  for (std::size_t i = 0; i < text.size (); ++i)
    if (code[i] == '$')
      {
        node reference = leaf (node_kind::name, "");
        reference.where = { &m_source, begin + i };
        for (; is_name_character (code[i + 1]); ++i)
          reference.text += code[i + 1];
        if (reference.text.empty ())
          throw input_error{ reference.where, "expected a name after '$'" };
        result.text += cxx_hole;
        adopt (result, std::move (reference));
      }
    else
      result.text += text[i];
  result.text = std::string (trimmed (result.text));
  return result;
}

std::size_t
expression_parser::small_number ()
{
  const std::string &digits = peek ().text;
  if (!at (token_kind::number) || digits.size () > 4
      || digits.find_first_not_of ("0123456789") != std::string::npos)
    fail ("a decimal number below 10000");
  return std::stoul (take ().text);
}

// How many tokens the binary operator here takes up; 0 if there is none.
// `u` and `s` are signs only where no operand can stand, so they stay free as
// names.
std::size_t
expression_parser::operator_length () const
{
  if ((at ("u") || at ("s")) && touches_next ()
      && peek (1).kind == token_kind::punctuation && takes_sign (peek (1).text))
    return 2;
  return at (token_kind::punctuation) && binary_operators.count (peek ().text);
}

std::optional<node>
expression_parser::operator_symbol ()
{
  std::size_t length = at ("~") ? 1 : operator_length ();
  if (!length)
    return std::nullopt;
  node result = leaf (node_kind::name, "");
  while (length--)
    result.text += take ().text;
  return result;
}

// Whether a binary operator comes next.  The expression goes on over a line
// break inside parentheses, or if the next line starts with && || ? or :.
bool
expression_parser::at_infix ()
{
  if (m_parentheses || at ("&&", 1) || at ("||", 1) || at ("?", 1)
      || at (":", 1))
    continue_line ();
  return operator_length () || (at (token_kind::name) && !at_keyword ());
}

node
expression_parser::expression ()
{
  const nested level (*this);
  node condition = binary (1);
  if (!at ("?"))
    return condition;
  node result = leaf (node_kind::operation, "?");
  take ();
  adopt (result, std::move (condition));
  continue_line ();
  adopt (result, expression ());
  expect (":");
  continue_line ();
  adopt (result, expression ());
  return result;
}

node
expression_parser::binary (int loosest)
{
  node left = unary ();
  while (at_infix ())
    {
      const std::size_t start = m_at;
      const std::optional<node> symbol = operator_symbol ();
      node result = symbol ? *symbol : name ("an operator");
      const int level = precedence (result.text);
      if (level < loosest)
        {
          m_at = start;
          break;
        }
      if (symbol)
        continue_line ();
      else if (at (token_kind::newline) || at ("=") || at (":") || at (","))
        throw input_error{ result.where, "expected an operator before "
                                             + in_quotes (result.text) };
      result.kind = node_kind::operation;
      adopt (result, std::move (left));
      adopt (result, binary (level + 1));
      left = std::move (result);
    }
  return left;
}

node
expression_parser::unary ()
{
  if (!at ("-") && !at ("~") && !at ("!"))
    return primary ();
  const nested level (*this);
  node result = leaf (node_kind::operation, peek ().text);
  take ();
  adopt (result, unary ());
  return result;
}

node
expression_parser::primary ()
{
  if (at (token_kind::cxx))
    return cxx ();
  if (at (token_kind::string))
    return string ();
  if (at (token_kind::number))
    {
      node result = leaf (node_kind::number, peek ().text);
      take ();
      return result;
    }
  if (accept ("("))
    {
      ++m_parentheses;
      continue_line ();
      node result = expression ();
      expect (")");
      --m_parentheses;
      return result;
    }
  return name_or_call ();
}

node
expression_parser::name_or_call ()
{
  node result = name ("an expression");
  if (accept ("."))
    {
      result.mode_where = here ();
      result.mode = mode ().text;
    }
  if (!accept ("("))
    return result;
  result.kind = node_kind::call;
  ++m_parentheses;
  if (!at (")"))
    do
      {
        continue_line ();
        adopt (result, part ());
      }
    while (accept (","));
  expect (")");
  --m_parentheses;
  return result;
}

node
expression_parser::part ()
{
  if ((at ("clobber") || at ("use") || at ("optional"))
      && peek (1).kind == token_kind::name)
    {
      const nested level (*this);
      node result = leaf (node_kind::call, peek ().text);
      take ();
      adopt (result, part ());
      return result;
    }
  node destination = expression ();
  if (!at ("="))
    return destination;
  node result = leaf (node_kind::call, "set");
  take ();
  continue_line ();
  adopt (result, std::move (destination));
  adopt (result, expression ());
  return result;
}

node
expression_parser::instruction ()
{
  node result = leaf (node_kind::tuple, "");
  adopt (result, part ());
  while (accept (","))
    {
      continue_line ();
      adopt (result, part ());
    }
  return result;
}

} // namespace peepx::syntax
