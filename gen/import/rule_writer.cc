#include "import/rule_writer.h"

#include "check/build.h"
#include "check/operators.h"
#include "import/conditions.h"
#include "import/layout.h"
#include "syntax/expression_parser.h"

#include <utility>

namespace peepx
{
namespace
{

constexpr int statement_level = -1, choice_level = 0, primary_level = 100;

// An expression in the rule language.
struct term
{
  std::string text;
  std::optional<std::string>
      mode; // As the checker infers it; null for a number.
  int level = primary_level;
  bool is_constant = false; // An infix operator on two would be worked out.
};

// The text of T as an operand of an operator that needs LEVEL.  Only sums of
// products go without parentheses, as few readers know C's other levels.
std::string
within (const term &t, int level)
{
  const bool is_plain
      = t.level == primary_level
        || (t.level >= level && level >= syntax::precedence ("+"));
  return is_plain ? t.text : "(" + t.text + ")";
}

std::string
dotted (const std::string &mode)
{
  return "." + (mode.empty () ? "VOID" : mode);
}

class rule_writer
{
public:
  rule_writer (const outline &patterns, const back_end &definitions,
               const target_facts &target)
      : m_patterns (patterns), m_match{ target, {}, patterns.match.size () }
  {
    std::vector<bool> is_used (patterns.operands.size ());
    for (const auto *side : { &patterns.match, &patterns.emit })
      for (const md_node &insn : *side)
        mark_used (insn, is_used);
    for (std::size_t i = 0; i < patterns.operands.size (); ++i)
      declare (patterns.operands[i], is_used[i], definitions);
  }

  std::string run (const std::string &condition,
                   const std::string &preparation) const
  {
    const std::string prepare = prepare_clause (preparation, m_match);
    const std::vector<md_node> &emit = m_patterns.emit;
    const bool emits_by_hand
        = emit.size () == 1 && emit[0].text == "const_int" && !prepare.empty ();
    return with_clause () + sequence ("  match ", m_patterns.match)
           + if_clause (condition, m_match) + prepare
           + (emits_by_hand ? "" : sequence ("  emit  ", emit));
  }

private:
  static void mark_used (const md_node &node, std::vector<bool> &is_used)
  {
    if (node.form == md_node::shape::rtx && node.text.substr (0, 6) == "match_")
      is_used[operand_number (node)] = true;
    for (const md_node &item : node.items)
      mark_used (item, is_used);
  }

  // The name keeps the number, which the back end's functions may rely on.
  void declare (const outlined_operand &from, bool is_used,
                const back_end &definitions)
  {
    operand result;
    result.kind = from.declared_by.empty ()             ? operand_kind::prepared
                  : from.declared_by == "match_scratch" ? operand_kind::scratch
                  : from.declared_by == "match_operator"
                      ? operand_kind::operation
                  : from.is_only_label && from.mode.empty ()
                      ? operand_kind::label
                      : definitions.kind_accepted_by (from.detail);
    result.type = find_type (from.mode, false)
                      .value_or (value_type{ type_kind::opaque, from.mode });
    result.name = result.kind == operand_kind::prepared && !is_used
                      ? "_"
                      : words_for (result.kind).letter
                            + std::to_string (m_match.operands.size ());
    m_match.operands.push_back (std::move (result));
  }

  struct kind_words
  {
    std::string letter, word, predicate;
  };

  static kind_words words_for (operand_kind kind)
  {
    switch (kind)
      {
      case operand_kind::reg:
        return { "r", "reg", "register_operand" };
      case operand_kind::mem:
        return { "m", "mem", "memory_operand" };
      case operand_kind::constant:
        return { "k", "const", "const_int_operand" };
      case operand_kind::label:
        return { "l", "label", "" };
      case operand_kind::scratch:
        return { "t", "scratch", "" };
      case operand_kind::operation:
        return { "op", "operator", "" };
      case operand_kind::prepared:
        return { "p", "prepared", "" };
      default:
        return { "x", "any", "" };
      }
  }

  std::string description (std::size_t index) const
  {
    const outlined_operand &o = m_patterns.operands[index];
    const operand_kind kind = m_match.operands[index].kind;
    const kind_words words = words_for (kind);
    std::string text = words.word + (o.mode.empty () ? "" : " " + o.mode);
    if (o.detail != words.predicate)
      text += " " + rule_string (o.detail);
    if (kind == operand_kind::scratch
        && (o.free_from != 0 || o.free_to != m_match.length))
      text += " at " + std::to_string (o.free_from)
              + (o.free_to == o.free_from ? ""
                                          : ".." + std::to_string (o.free_to));
    return text;
  }

  std::string with_clause () const
  {
    std::vector<std::string> groups;
    std::string names;
    for (std::size_t i = 0; i < m_match.operands.size (); ++i)
      {
        names += (names.empty () ? "" : " ") + m_match.operands[i].name;
        if (i + 1 == m_match.operands.size ()
            || description (i) != description (i + 1))
          groups.push_back (std::exchange (names, "") + ": " + description (i));
      }
    return groups.empty () ? "" : filled ("  with  ", groups, ", ", ",");
  }

  std::string sequence (const std::string &head,
                        const std::vector<md_node> &insns) const
  {
    std::vector<std::string> texts;
    for (const md_node &insn : insns)
      {
        const bool is_list = insn.text == "parallel" && insn.items.size () == 1
                             && insn.items[0].items.size () > 1;
        texts.push_back (is_list ? listed (terms_of (insn.items))
                                 : term_of (insn).text);
      }
    return filled (head, texts, "; ", "");
  }

  static std::string listed (const std::vector<term> &terms)
  {
    std::string text;
    for (const term &each : terms)
      text += (text.empty () ? "" : ", ") + each.text;
    return text;
  }

  // A vector's elements are arguments like the others.
  std::vector<term> terms_of (const std::vector<md_node> &items) const
  {
    std::vector<term> terms;
    for (const md_node &item : items)
      if (item.form != md_node::shape::vector)
        terms.push_back (term_of (item));
      else
        for (const md_node &element : item.items)
          terms.push_back (term_of (element));
    return terms;
  }

  term term_of (const md_node &n) const
  {
    if (n.form != md_node::shape::rtx)
      return { n.form == md_node::shape::string ? rule_string (n.text) : n.text,
               {} };
    if (n.text == "match_dup")
      return { m_match.operands[operand_number (n)].name,
               m_patterns.operands[operand_number (n)].mode, primary_level,
               m_match.operands[operand_number (n)].kind
                   == operand_kind::constant };
    if (n.text == "match_op_dup")
      return chosen (n);
    const std::vector<term> args = terms_of (n.items);
    if (std::optional<term> short_form = shorthand (n, args))
      return *short_form;
    const operator_info *info = operator_named (n.text);
    const bool is_modeless = n.mode.empty ()
                             && (!info || info->kind >= op::set
                                 || (info->kind == op::if_then_else));
    return { n.text + (is_modeless && n.text != "reg" ? "" : dotted (n.mode))
                 + "(" + listed (args) + ")",
             n.mode };
  }

  term chosen (const md_node &n) const
  {
    const std::size_t index = operand_number (n);
    const std::string &name = m_match.operands[index].name;
    const std::vector<term> args = terms_of ({ n.items[1] });
    if (!n.mode.empty ())
      return { name + dotted (n.mode) + "(" + listed (args) + ")", n.mode };
    const std::string &mode = m_patterns.operands[index].mode;
    if (args.size () != 2)
      return { name + "(" + listed (args) + ")", mode };
    return infix (args[0], name, args[1], mode);
  }

  static term infix (const term &a, const std::string &symbol, const term &b,
                     const std::string &mode)
  {
    const int level = syntax::precedence (symbol);
    return { within (a, level) + " " + symbol + " " + within (b, level + 1),
             mode, level };
  }

  std::optional<term> leaf (const md_node &n, const term &arg) const
  {
    const bool is_number
        = arg.text.find_first_not_of ("-0123456789") == std::string::npos;
    if (n.text == "const_int" && is_number)
      return term{ arg.text, {}, primary_level, true };
    if (n.text == "label_ref" && n.mode.empty ()
        && n.items[0].text == "match_dup"
        && m_match.operands[operand_number (n.items[0])].kind
               == operand_kind::label)
      return arg;
    if (n.text == "reg")
      for (const hard_register &known : m_match.target.registers)
        if (known.spelling == arg.text)
          return term{ known.name
                           + (n.mode == known.type.name ? "" : dotted (n.mode)),
                       n.mode };
    return std::nullopt;
  }

  // N without a call, where the checker would infer N's mode.
  std::optional<term> shorthand (const md_node &n,
                                 const std::vector<term> &args) const
  {
    if (n.text == "pc")
      return term{ "pc", "" };
    if (n.text == "set" && args.size () == 2)
      return term{ args[0].text + " = " + args[1].text, "", statement_level };
    if (args.size () == 1 && (n.text == "clobber" || n.text == "use")
        && syntax::is_name_character (args[0].text[0]) && args[0].mode)
      return term{ n.text + " " + args[0].text, "", statement_level };
    if (std::optional<term> simple
        = args.size () == 1 ? leaf (n, args[0]) : std::nullopt)
      return simple;

    const operator_info *info = operator_named (n.text);
    if (!info || info->symbol.empty () || args.empty ()
        || (args[0].is_constant && args.back ().is_constant
            && args.size () < 3))
      return std::nullopt;
    const std::string symbol (info->symbol);
    if (info->kind == op::if_then_else && args.size () == 3
        && args[1].mode == n.mode)
      return term{ args[0].text + " ? " + within (args[1], 0) + " : "
                       + within (args[2], 0),
                   n.mode, choice_level };
    if (info->shape == signature::comparison && args.size () == 2
        && n.mode.empty () && args[0].mode)
      return infix (args[0], symbol, args[1], "");
    if (args[0].mode != n.mode || info->shape == signature::comparison)
      return std::nullopt;
    if (info->shape == signature::unary && args.size () == 1)
      return term{ symbol + within (args[0], primary_level), n.mode };
    if (args.size () == 2)
      return infix (args[0], symbol, args[1], n.mode);
    return std::nullopt;
  }

  const outline &m_patterns;
  imported_match m_match;
};

} // namespace

std::string
rule_clauses (const outline &patterns, const std::string &condition,
              const std::string &preparation, const back_end &definitions,
              const target_facts &target)
{
  return rule_writer (patterns, definitions, target)
      .run (condition, preparation);
}

} // namespace peepx
