#include "syntax/parser.h"

#include "syntax/expression_parser.h"
#include "syntax/limits.h"

#include <algorithm>

namespace peepx::syntax
{
namespace
{

class parser : expression_parser
{
public:
  parser (const source_file &source, diagnostics &report)
      : expression_parser (source), m_report (report)
  {
  }

  file run ()
  {
    while (!at (token_kind::end))
      if (at ("rule"))
        read_rule ();
      else
        attempt ([&] { read_declaration (); });
    // With a back end, the audit answers for these, and the checker adds
    // nothing.
    for (rule &each : m_file.rules)
      if (!m_file.back_end.empty () && each.verbatim && !each.trusted)
        each.trusted = each.is_audited = true;
    return std::move (m_file);
  }

private:
  // Runs READ, which reads whole lines.  If it fails, reports why and skips
  // to the next line that starts with a keyword.
  template <typename Read>
  bool attempt (Read read)
  {
    const std::size_t start = position ();
    try
      {
        read ();
        end_line ();
        return true;
      }
    catch (const input_error &error)
      {
        m_report.error (error.where, error.message);
      }
    reset_nesting ();
    if (position () == start)
      take ();
    while (!at (token_kind::end))
      if (take ().kind == token_kind::newline && (at_keyword () || at_fact ()))
        break;
    return false;
  }

  void end_line ()
  {
    if (!at (token_kind::newline))
      fail ("the end of the line");
    take ();
  }

  [[noreturn]] void unknown_keyword (const std::string &what) const
  {
    if (!at (token_kind::name))
      fail ("a " + what);
    std::vector<std::string> known = clause_keywords ();
    known.insert (known.end (), { "fact", "backend" });
    known.insert (known.end (), file_keywords ().begin (),
                  file_keywords ().end ());
    throw input_error{ here (), unknown (what, peek ().text, known) };
  }

  void read_declaration ()
  {
    if (at ("target"))
      read_target ();
    else if (at ("word"))
      read_word_bits ();
    else if (at ("fact"))
      read_fact ();
    else if (at_back_end ())
      read_back_end ();
    else if (accept ("register"))
      read_register ();
    else if (accept ("tunable"))
      read_tunable ();
    else if (accept ("define"))
      m_file.defines.push_back (read_definition ());
    else if (accept ("predicate"))
      m_file.predicates.push_back (read_definition ());
    else if (accept ("list"))
      m_file.lists.push_back (read_named_list ());
    else if (accept ("iterator"))
      m_file.iterators.push_back (read_named_list ());
    else if (accept ("attribute"))
      m_file.attributes.push_back (read_named_list ());
    else if (at_keyword ())
      throw input_error{ here (),
                         in_quotes (peek ().text) + " belongs in a rule" };
    else
      unknown_keyword ("declaration");
  }

  void read_target ()
  {
    if (m_file.target)
      throw input_error{ here (), "a file has only one target" };
    take ();
    m_file.target = hyphenated_name ("a back end's name, or 'gimple',");
  }

  void read_word_bits ()
  {
    named_list result{ leaf (node_kind::name, "word_bits"), {} };
    take ();
    do
      {
        node bits = leaf (node_kind::number, "");
        const std::size_t value = small_number ();
        if (value != 8 && value != 16 && value != 32 && value != 64)
          throw input_error{ bits.where, "a word has 8, 16, 32 or 64 bits" };
        bits.text = std::to_string (value);
        result.values.push_back (std::move (bits));
      }
    while (at (token_kind::number));
    // Several such lines add up.
    for (named_list &earlier : m_file.facts)
      if (earlier.name.text == result.name.text)
        {
          earlier.values.insert (earlier.values.end (), result.values.begin (),
                                 result.values.end ());
          return;
        }
    m_file.facts.push_back (std::move (result));
  }

  // `fact` is not reserved: no instruction starts with two names.
  bool at_fact () const
  {
    return at ("fact") && peek (1).kind == token_kind::name;
  }

  bool at_back_end () const
  {
    return at ("backend") && peek (1).kind == token_kind::string;
  }

  void read_back_end ()
  {
    if (!m_file.back_end.empty ())
      throw input_error{ here (), "a file has only one back end" };
    take ();
    m_file.back_end = string ().text;
  }

  void read_fact ()
  {
    take ();
    named_list result{ name ("a fact's name"), {} };
    expect ("=");
    result.values = read_values ();
    m_file.facts.push_back (std::move (result));
  }

  void read_register ()
  {
    register_declaration result;
    result.name = name ("a register's name");
    expect (":");
    result.mode = mode ();
    expect ("=");
    if (at (token_kind::name))
      result.spelling = name ("a register's number");
    if (at (token_kind::number) || result.spelling.text.empty ())
      result.number = small_number ();
    m_file.registers.push_back (std::move (result));
  }

  void read_tunable ()
  {
    tunable_declaration result;
    result.name = hyphenated_name ("a tunable's name");
    expect ("=");
    if (!at (token_kind::number))
      fail ("a number");
    result.value = leaf (node_kind::number, peek ().text);
    take ();
    if (at (token_kind::string))
      result.help = take ().text;
    m_file.tunables.push_back (std::move (result));
  }

  std::vector<node> read_parenthesized_names ()
  {
    std::vector<node> names;
    expect ("(");
    do
      names.push_back (name ("a name"));
    while (accept (","));
    expect (")");
    return names;
  }

  definition read_definition ()
  {
    definition result;
    result.name = name ("a name");
    if (at ("("))
      result.parameters = read_parenthesized_names ();
    expect ("=");
    continue_line ();
    result.body = expression ();
    return result;
  }

  // A mode, code, operator, number, string or piece of C++.
  node read_atom ()
  {
    if (at (token_kind::string))
      return string ();
    if (at (token_kind::cxx))
      return cxx ();
    const bool negative = at ("-") && peek (1).kind == token_kind::number
                          && peek ().end == peek (1).begin;
    if (negative || at (token_kind::number))
      {
        node result = leaf (node_kind::number, "");
        if (negative)
          result.text = take ().text;
        result.text += take ().text;
        return result;
      }
    if (std::optional<node> symbol = operator_symbol ())
      return *symbol;
    return name ("a mode, an operator or a number");
  }

  std::vector<node> read_values ()
  {
    std::vector<node> values;
    do
      if (at ("("))
        {
          values.push_back (leaf (node_kind::tuple, ""));
          do
            {
              take ();
              values.back ().args.push_back (read_atom ());
            }
          while (at (","));
          expect (")");
        }
      else
        values.push_back (read_atom ());
    while (!at (",") && !at (token_kind::newline) && !at ("for")
           && !at_rule_option ());
    return values;
  }

  named_list read_named_list ()
  {
    named_list result{ name ("a name"), {} };
    if (accept ("="))
      do
        {
          continue_line ();
          for (node &value : read_values ())
            result.values.push_back (std::move (value));
        }
      while (accept (","));
    return result;
  }

  bool at_rule_option () const
  {
    return at ("trusted") || at ("verbatim") || at ("early");
  }

  bool at_rule_end () const
  {
    const auto &words = file_keywords ();
    return at (token_kind::end) || at_fact () || at_back_end ()
           || std::any_of (words.begin (), words.end (),
                           [&] (const std::string &word) { return at (word); });
  }

  void read_rule ()
  {
    rule result;
    result.comment = peek ().comment;
    bool sound = attempt ([&] { read_header (result); });
    while (!at_rule_end ())
      sound &= attempt ([&] { read_clause (result); });
    if (sound)
      m_file.rules.push_back (std::move (result));
  }

  void read_header (rule &r)
  {
    take ();
    r.name = hyphenated_name ("the rule's name");
    while (!at (token_kind::newline))
      if (accept ("trusted"))
        {
          r.trusted = true;
          if (at (token_kind::string))
            r.trust_reason = string ().text;
        }
      else if (accept ("verbatim"))
        r.verbatim = true;
      else if (accept ("early"))
        r.early = true;
      else if (accept ("for"))
        read_list ([&] { r.iterations.push_back (read_iteration ()); });
      else if (at (token_kind::name))
        throw input_error{ here (), unknown ("rule option", peek ().text,
                                             { "for", "trusted", "verbatim",
                                               "early" }) };
      else
        fail ("the end of the line");
  }

  // Items with commas between them, after which the line may break.
  template <typename Read>
  void read_list (Read read_item)
  {
    read_item ();
    while (accept (","))
      {
        continue_line ();
        read_item ();
      }
  }

  iteration read_iteration ()
  {
    iteration result;
    result.names = at ("(") ? read_parenthesized_names ()
                            : std::vector<node>{ name ("an iterator's name") };
    expect ("in");
    result.values = read_values ();
    return result;
  }

  void read_clause (rule &r)
  {
    if (accept ("with"))
      read_list ([&] { read_operands (r.declarations); });
    else if (accept ("let"))
      read_list ([&] { r.lets.push_back (read_definition ()); });
    else if (at ("match"))
      read_instructions (r.match);
    else if (at ("emit"))
      read_instructions (r.emit);
    else if (accept ("if"))
      r.conditions.push_back (expression ());
    else if (accept ("assert"))
      r.assertions.push_back (expression ());
    else if (accept ("keep"))
      read_list ([&] { r.kept.push_back (name ("a register")); });
    else if (accept ("prepare"))
      r.preparation.push_back (cxx ());
    else if (accept ("cost"))
      {
        node cost = expression ();
        expect ("within");
        r.costs.push_back ({ std::move (cost), hyphenated_name ("a tunable") });
      }
    else if (accept ("warn"))
      {
        std::string message = string ().text;
        node when
            = accept ("if") ? expression () : leaf (node_kind::name, "true");
        r.warnings.push_back ({ std::move (message), std::move (when) });
      }
    else
      unknown_keyword ("clause");
  }

  // Whether the next line starts with a word, and then an operand: it is a
  // misspelt clause, as no instruction starts so.
  bool next_line_is_clause () const
  {
    const token_kind second = peek (2).kind;
    return peek (1).kind == token_kind::name && !at ("clobber", 1)
           && !at ("use", 1) && !at ("optional", 1)
           && (second == token_kind::name || second == token_kind::cxx
               || second == token_kind::string || second == token_kind::number);
  }

  void read_instructions (std::vector<node> &list)
  {
    if (!list.empty ())
      throw input_error{ here (), "a rule has only one "
                                      + in_quotes (peek ().text) + " clause" };
    take ();
    continue_line ();
    for (;;)
      {
        list.push_back (instruction ());
        const bool separated = accept (";");
        if (!at (token_kind::newline) && !separated)
          return;
        if (!at (token_kind::newline))
          continue;
        if (at_keyword (1) || peek (1).kind == token_kind::end
            || next_line_is_clause ())
          return;
        take ();
      }
  }

  void read_operands (std::vector<declaration> &declarations)
  {
    std::vector<node> names;
    do
      names.push_back (name ("an operand's name"));
    while (at (token_kind::name) && !at_keyword ());
    expect (":");

    declaration shared;
    shared.kind = name ("a kind of operand");
    if (shared.kind.text == "one")
      {
        expect ("of");
        shared.choices = read_values ();
        if (shared.choices.size () > limits::operator_choices)
          throw input_error{ shared.kind.where,
                             "'one of' may list at most "
                                 + std::to_string (limits::operator_choices)
                                 + " operators" };
      }
    else
      read_operand_details (shared);
    for (node &operand_name : names)
      {
        if (declarations.size () == limits::operands)
          throw input_error{ operand_name.where,
                             "a rule may have at most "
                                 + std::to_string (limits::operands)
                                 + " operands" };
        shared.name = std::move (operand_name);
        declarations.push_back (shared);
      }
  }

  void read_operand_details (declaration &d)
  {
    const auto at_name = [&] { return at (token_kind::name) && !at ("at"); };
    if (at_name () || at ("<"))
      d.mode = mode ();
    if (at (token_kind::string))
      d.detail = string ();
    else if (at_name () && !at (":", 1))
      d.detail = name ("a predicate");
    if (accept ("at"))
      {
        d.from = small_number ();
        d.to = accept ("..") ? small_number () : *d.from;
      }
  }

  diagnostics &m_report;
  file m_file;
};

} // namespace

file
parse (const source_file &source, diagnostics &report)
{
  return parser (source, report).run ();
}

} // namespace peepx::syntax
