#include "audit/source/parser.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <set>

namespace peepx::audit
{
namespace
{

struct syntax_fault
{
};

constexpr unsigned deepest_syntax = 400;

const std::map<std::string, c_type> named_types
    = { { "bool", { 1, false } },
        { "char", { 8, true } },
        { "short", { 16, true } },
        { "int", { 32, true } },
        { "long", { 64, true } },
        { "size_t", { 64, false } },
        { "int8_t", { 8, true } },
        { "uint8_t", { 8, false } },
        { "int16_t", { 16, true } },
        { "uint16_t", { 16, false } },
        { "int32_t", { 32, true } },
        { "uint32_t", { 32, false } },
        { "int64_t", { 64, true } },
        { "uint64_t", { 64, false } },
        { "poly_int64", { 64, true } },
        { "poly_uint64", { 64, false } },
        { "void", {} },
        { "rtx", {} },
        { "const_rtx", {} },
        { "rtx_insn", {} },
        { "machine_mode", {} },
        { "scalar_int_mode", {} },
        { "rtx_code", {} },
        { "reg_class", {} } };

const std::set<std::string> qualifiers
    = { "const", "static", "inline", "enum", "struct", "unsigned", "signed" };

int
binding_of (const std::string &symbol)
{
  static const std::map<std::string, int> levels
      = { { "||", 1 }, { "&&", 2 }, { "|", 3 },  { "^", 4 }, { "&", 5 },
          { "==", 6 }, { "!=", 6 }, { "<", 7 },  { ">", 7 }, { "<=", 7 },
          { ">=", 7 }, { "<<", 8 }, { ">>", 8 }, { "+", 9 }, { "-", 9 },
          { "*", 10 }, { "/", 10 }, { "%", 10 } };
  const auto found = levels.find (symbol);
  return found == levels.end () ? 0 : found->second;
}

template <typename... Parts>
cxx_node
node (construct kind, std::string text, Parts... parts)
{
  cxx_node result{ kind, std::move (text), {}, {}, 0 };
  (result.parts.push_back (std::move (parts)), ...);
  return result;
}

cxx_node
number_node (const std::string &spelling)
{
  char *end = nullptr;
  cxx_node result = node (construct::number, spelling);
  result.number = std::strtoull (spelling.c_str (), &end, 0);
  const std::string suffix = end;
  if (suffix.find_first_not_of ("uUlL") != suffix.npos)
    throw syntax_fault{};
  const bool has_u = suffix.find_first_of ("uU") != suffix.npos,
             may_be_unsigned = has_u || spelling[0] == '0';
  result.type.bits = suffix.find_first_of ("lL") != suffix.npos
                             || result.number >> (may_be_unsigned ? 32 : 31)
                         ? 64
                         : 32;
  result.type.is_signed = !has_u && !(result.number >> (result.type.bits - 1));
  return result;
}

// Whether a `case` of the switch around E stands in E, or is E.
bool
has_label (const cxx_node &e)
{
  return e.kind == construct::label
         || (e.kind != construct::switch_on
             && std::any_of (e.parts.begin (), e.parts.end (), has_label));
}

class parser
{
public:
  explicit parser (const token_list &tokens) : m_tokens (tokens) {}

  bool is_done () const { return m_at >= m_tokens.size (); }

  cxx_node expression ()
  {
    cxx_node result = assignment ();
    for (deeper chain (*this); take (","); chain.more ())
      result = node (construct::infix, ",", std::move (result), assignment ());
    return result;
  }

  // The statements up to a closing brace.  After one that cannot be read, a
  // `case` can no longer be told from one of an inner switch.
  cxx_node statements ()
  {
    cxx_node result = node (construct::block, "");
    try
      {
        while (!is_done () && peek () != "}")
          result.parts.push_back (statement ());
      }
    catch (const syntax_fault &)
      {
        result.parts.emplace_back ();
      }
    return result;
  }

  c_type type ()
  {
    c_type result;
    bool has_name = false, has_sign = false, is_signed = true;
    for (;; ++m_at)
      if (const auto known = named_types.find (peek ());
          known != named_types.end ())
        {
          result = peek () == "int" && has_name ? result : known->second;
          has_name = true;
        }
      else if (qualifiers.count (peek ()))
        {
          has_sign |= peek () == "signed" || peek () == "unsigned";
          is_signed &= peek () != "unsigned";
        }
      else if (has_name || has_sign || !is_identifier (peek ()))
        break;
      else
        has_name = true;
    return has_sign ? c_type{ has_name ? result.bits : 32, is_signed } : result;
  }

  cxx_node declarator (const c_type &base)
  {
    const c_type full = with_pointers (base);
    cxx_node result = node (construct::variable,
                            is_identifier (peek ()) ? m_tokens[m_at++] : "");
    result.type = full;
    if (take ("["))
      {
        result.kind = construct::array;
        result.parts.push_back (peek () == "]" ? cxx_node{} : expression ());
        expect ("]");
      }
    if (take ("="))
      result.parts.push_back (assignment ());
    return result;
  }

private:
  // Keeps a tree shallow enough to be walked by recursion.
  class deeper
  {
  public:
    explicit deeper (parser &owner) : m_depth (owner.m_depth), m_old (m_depth)
    {
      more ();
    }
    deeper (const deeper &) = delete;
    deeper &operator= (const deeper &) = delete;
    ~deeper () { m_depth = m_old; }

    void more ()
    {
      if (m_depth >= deepest_syntax)
        throw syntax_fault{};
      ++m_depth;
    }

  private:
    unsigned &m_depth, m_old;
  };

  const std::string &peek (std::size_t ahead = 0) const
  {
    static const std::string end;
    return m_at + ahead < m_tokens.size () ? m_tokens[m_at + ahead] : end;
  }

  bool take (const char *token)
  {
    const bool is_there = peek () == token;
    m_at += is_there;
    return is_there;
  }

  void expect (const char *token)
  {
    if (!take (token))
      throw syntax_fault{};
  }

  bool is_type_at (std::size_t ahead) const
  {
    return named_types.count (peek (ahead)) || qualifiers.count (peek (ahead));
  }

  c_type with_pointers (c_type result)
  {
    while (take ("*") || take ("const"))
      result.bits = m_tokens[m_at - 1] == "*" ? 0 : result.bits;
    result.is_reference = take ("&");
    return result;
  }

  cxx_node assignment ()
  {
    const deeper level (*this);
    cxx_node left = infix (1);
    if (take ("?"))
      {
        cxx_node then = expression ();
        expect (":");
        return node (construct::conditional, "", std::move (left),
                     std::move (then), assignment ());
      }
    if (peek ().empty () || peek ().back () != '=')
      return left;
    const std::string &symbol = m_tokens[m_at++];
    return node (construct::assignment, symbol.substr (0, symbol.size () - 1),
                 std::move (left), assignment ());
  }

  cxx_node infix (int weakest)
  {
    cxx_node left = prefixed ();
    for (deeper chain (*this); binding_of (peek ()) >= weakest; chain.more ())
      {
        const std::string &symbol = m_tokens[m_at++];
        left = node (construct::infix, symbol, std::move (left),
                     infix (binding_of (symbol) + 1));
      }
    return left;
  }

  cxx_node prefixed ()
  {
    const deeper level (*this);
    for (const char *symbol : { "!", "~", "-", "+", "*", "&", "++", "--" })
      if (take (symbol))
        return node (construct::prefix, symbol, prefixed ());
    if (peek () != "(" || !is_type_at (1))
      return postfixed (primary ());
    ++m_at;
    const c_type wanted = with_pointers (type ());
    expect (")");
    cxx_node result = node (construct::cast, "", prefixed ());
    result.type = wanted;
    return result;
  }

  cxx_node postfixed (cxx_node left)
  {
    for (deeper chain (*this);; chain.more ())
      if (take ("["))
        {
          left = node (construct::index, "", std::move (left), expression ());
          expect ("]");
        }
      else if (take (".") || take ("->"))
        {
          left = node (construct::member, peek (), std::move (left));
          if (++m_at; peek () == "(")
            left = call ("." + left.text, std::move (left.parts));
        }
      else if (take ("++") || take ("--"))
        left = node (construct::postfix, m_tokens[m_at - 1], std::move (left));
      else
        return left;
  }

  cxx_node call (const std::string &name, std::vector<cxx_node> arguments)
  {
    expect ("(");
    for (bool is_first = true; !take (")"); is_first = false)
      {
        if (!is_first)
          expect (",");
        arguments.push_back (assignment ());
      }
    return { construct::call, name, std::move (arguments), {}, 0 };
  }

  cxx_node primary ()
  {
    if (peek () == "(")
      return parenthesized ();
    if (take ("{"))
      return list ();
    if (is_done ())
      throw syntax_fault{};
    std::string word = m_tokens[m_at++];
    if (std::isdigit (static_cast<unsigned char> (word[0])))
      return number_node (word);
    if (word[0] == '"')
      return node (construct::name, word);
    if (!is_identifier (word) || word == "sizeof")
      throw syntax_fault{};
    for (; take ("::"); ++m_at)
      word += "::" + peek ();
    return peek () == "(" ? call (word, {}) : node (construct::name, word);
  }

  cxx_node list ()
  {
    cxx_node result = node (construct::list, "");
    while (!take ("}"))
      {
        result.parts.push_back (assignment ());
        if (peek () != "}")
          expect (",");
      }
    return result;
  }

  cxx_node parenthesized ()
  {
    expect ("(");
    cxx_node result = expression ();
    expect (")");
    return result;
  }

  cxx_node declarations ()
  {
    const auto start = m_tokens.begin () + m_at;
    const c_type base = type ();
    const auto end = m_tokens.begin () + m_at;
    // Such a variable holds what earlier calls left in it.
    if (std::count (start, end, "static") > std::count (start, end, "const"))
      throw syntax_fault{};
    cxx_node result = node (construct::declarations, "");
    do
      result.parts.push_back (declarator (base));
    while (take (","));
    return result;
  }

  cxx_node simple_statement ()
  {
    const bool declares
        = is_type_at (0)
          || (is_identifier (peek ())
              && is_identifier (peek (peek (1) == "*" ? 2 : 1)));
    if (peek () == "goto" || peek () == "else")
      throw syntax_fault{};
    cxx_node result = peek () == ";" ? node (construct::block, "")
                      : declares     ? declarations ()
                                     : expression ();
    expect (";");
    return result;
  }

  cxx_node for_loop ()
  {
    expect ("(");
    cxx_node start = simple_statement ();
    cxx_node test = peek () == ";" ? number_node ("1") : expression ();
    expect (";");
    cxx_node step = peek () == ")" ? number_node ("0") : expression ();
    expect (")");
    return node (construct::block, "", std::move (start),
                 node (construct::loop, "", std::move (test), statement (),
                       std::move (step)));
  }

  cxx_node do_loop ()
  {
    cxx_node body = statement ();
    expect ("while");
    cxx_node test = parenthesized ();
    expect (";");
    return node (construct::do_loop, "", std::move (test), std::move (body),
                 number_node ("0"));
  }

  // An `if`, a `while` or a `switch`, after its first word.
  cxx_node controlled (construct kind)
  {
    cxx_node result = node (kind, "", parenthesized ());
    result.parts.push_back (statement ());
    // Only labels at the top of its block are looked for.
    if (kind == construct::switch_on)
      for (const cxx_node &each : result.parts[1].parts)
        if (each.kind != construct::label && has_label (each))
          throw syntax_fault{};
    result.parts.push_back (kind == construct::if_else && take ("else")
                                ? statement ()
                                : number_node ("0"));
    return result;
  }

  cxx_node ended (construct kind, bool has_value, const char *end)
  {
    cxx_node result
        = has_value ? node (kind, "", expression ()) : node (kind, "");
    expect (end);
    return result;
  }

  cxx_node statement ()
  {
    const deeper level (*this);
    if (peek () == "{")
      {
        const std::size_t end = after_brackets (m_tokens, m_at++);
        cxx_node result = statements ();
        m_at = end;
        return result;
      }
    if (take ("if"))
      return controlled (construct::if_else);
    if (take ("while"))
      return controlled (construct::loop);
    if (take ("switch"))
      return controlled (construct::switch_on);
    if (take ("for"))
      return for_loop ();
    if (take ("do"))
      return do_loop ();
    if (take ("case") || take ("default"))
      return ended (construct::label, peek () != ":", ":");
    if (take ("return"))
      return ended (construct::return_with, peek () != ";", ";");
    if (take ("break"))
      return ended (construct::break_out, false, ";");
    if (take ("continue"))
      return ended (construct::go_on, false, ";");
    return simple_statement ();
  }

  const token_list &m_tokens;
  std::size_t m_at = 0;
  unsigned m_depth = 0;
};

bool
has_directive (const token_list &tokens)
{
  return std::find (tokens.begin (), tokens.end (), "#") != tokens.end ();
}

} // namespace

cxx_node
parse_expression (const token_list &tokens)
{
  try
    {
      parser reader (tokens);
      cxx_node result = reader.expression ();
      return reader.is_done () ? result : cxx_node{};
    }
  catch (const syntax_fault &)
    {
      return {};
    }
}

cxx_node
parse_statements (const token_list &tokens)
{
  parser reader (tokens);
  cxx_node result = has_directive (tokens) ? cxx_node{} : reader.statements ();
  if (!reader.is_done ())
    result.parts.emplace_back ();
  return result;
}

cxx_function
parse_function (const token_list &tokens, const std::string &name)
{
  const auto named = std::find (tokens.begin (), tokens.end (), name);
  const std::size_t open = named - tokens.begin () + 1;
  if (open >= tokens.size ())
    return {};
  cxx_function result;
  try
    {
      const token_list head (tokens.begin (), named + 1);
      parser reader (head);
      result.result = reader.declarator (reader.type ()).type;
      for (const token_list &words : arguments_at (tokens, open))
        if (parser each (words); words != token_list{ "void" })
          {
            cxx_node &parameter = result.parameters.emplace_back (
                each.declarator (each.type ()));
            if (parameter.kind == construct::array)
              parameter = node (construct::variable, parameter.text);
          }
    }
  catch (const syntax_fault &)
    {
      return {};
    }
  result.body = parse_statements (
      { tokens.begin () + after_brackets (tokens, open), tokens.end () });
  return result;
}

} // namespace peepx::audit
