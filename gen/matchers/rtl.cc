// An RTL rule as C++.  This compiles the very patterns that the .md emitter
// prints, as GCC's genrecog and genemit would.

#include "matchers/matcher.h"
#include "emit/cxx-order.h"
#include "emit/peephole.h"
#include "support/output.h"

#include <algorithm>

namespace peepx
{
namespace
{

using shape = md_node::shape;

std::string
mode_of (const md_node &node)
{
  return "E_" + (node.mode.empty () ? "VOID" : node.mode) + "mode";
}

std::string
call (const std::string &function, const std::string &x, std::size_t n)
{
  return function + " (" + x + ", " + std::to_string (n) + ")";
}

// The operand that a match_operand or one of its kin stands for.
std::string
operand_of (const md_node &node)
{
  return "operands[" + node.items[0].text + "]";
}

std::string
string_field (const md_node &node, std::size_t n)
{
  return n < node.items.size () ? node.items[n].text : "";
}

// A word may be the most negative number, or too large for a signed one.
std::string
integer (const md_node &word)
{
  const std::size_t longest_plain_number = 10;
  return word.text.size () > longest_plain_number
                 && word.text.find_first_not_of ("-0123456789")
                        == std::string::npos
             ? "HOST_WIDE_INT (" + word.text + "ULL)"
             : word.text;
}

// Where a node stands, which decides how else GCC may spell it.
enum class setting
{
  anywhere,
  term,    // Of a sum or a difference.
  address, // The whole of one.
  address_term
};

setting
setting_below (const md_node &node, setting own)
{
  if (node.text == "mem")
    return setting::address;
  if (node.text != "plus" && node.text != "minus")
    return setting::anywhere;
  return own >= setting::address ? setting::address_term : setting::term;
}

class rtl_writer
{
public:
  explicit rtl_writer (const instance &rule)
      : m_rule (rule), m_may_respell (may_be_respelt (rule))
  {
  }
  cxx_matcher write (const rule_file &);

private:
  void match_window (const std::vector<md_node> &);
  void match (const md_node &, const std::string &x,
              setting = setting::anywhere);
  void match_fields (const md_node &, const std::string &x, setting);
  std::string as_spelt (const md_node &, std::string x, setting) const;
  bool is_operand_of_kind (const md_node &, operand_kind) const;
  bool is_constant (const md_node &) const;
  bool may_hold_memory (const md_node &) const;
  void match_operands (const md_node &vector, const std::string &x);
  void bind (const md_node &, const std::string &x, std::string predicate);
  void test_conditions (const peephole &, const target_facts &);
  void find_scratches ();

  struct scratch
  {
    const md_node *node;
    std::size_t from, to;
  };

  const instance &m_rule;
  const bool m_may_respell;
  cxx_matcher m_matcher;
  std::vector<std::string> m_predicates, m_duplicates;
  std::vector<scratch> m_scratches;
  std::size_t m_length = 0;
};

void
rtl_writer::bind (const md_node &node, const std::string &x,
                  std::string predicate)
{
  m_matcher.add (operand_of (node) + " = " + x + ";");
  if (predicate == "const_int_operand")
    m_matcher.tests.push_back ({ "GET_CODE (" + x + ")", "CONST_INT" });
  else if (predicate == "register_operand" || predicate == "memory_operand")
    {
      m_matcher.tests.push_back (
          { "GET_CODE (" + x + ")", predicate[0] == 'r' ? "REG" : "MEM" });
      if (!node.mode.empty ())
        m_matcher.tests.push_back ({ "GET_MODE (" + x + ")", mode_of (node) });
    }
  if (!predicate.empty ())
    m_predicates.push_back (predicate + " (" + operand_of (node) + ", "
                            + mode_of (node) + ")");
  else if (!node.mode.empty ())
    m_matcher.tests.push_back ({ "GET_MODE (" + x + ")", mode_of (node) });
}

// The operands of a match_operator or a match_op_dup.
void
rtl_writer::match_operands (const md_node &vector, const std::string &x)
{
  const std::string format (vector.items.size (), 'e');
  m_matcher.tests.push_back ({ "startswith (GET_RTX_FORMAT (GET_CODE (" + x
                               + ")), \"" + format + "\")" });
  for (std::size_t i = 0; i < vector.items.size (); i++)
    match (vector.items[i], call ("XEXP", x, i));
}

bool
rtl_writer::is_operand_of_kind (const md_node &node, operand_kind kind) const
{
  if (node.text != "match_operand" && node.text != "match_dup")
    return false;
  const std::size_t index = std::stoul (node.items[0].text);
  return index < m_rule.operands.size () && m_rule.operands[index].kind == kind;
}

bool
rtl_writer::is_constant (const md_node &node) const
{
  return node.text == "const_int"
         || is_operand_of_kind (node, operand_kind::constant);
}

bool
rtl_writer::may_hold_memory (const md_node &node) const
{
  return node.text == "mem" || is_operand_of_kind (node, operand_kind::mem)
         || is_operand_of_kind (node, operand_kind::any)
         || std::any_of (
             node.items.begin (), node.items.end (),
             [&] (const md_node &item) { return may_hold_memory (item); });
}

// The rtx X, read as NODE spells it: see plugin/rules/rtl/forms.h.
std::string
rtl_writer::as_spelt (const md_node &node, std::string x, setting where) const
{
  const bool adds = node.text == "plus" || node.text == "minus",
             scales = node.text == "mult" || node.text == "ashift";
  if (!m_may_respell || !(adds || scales) || !is_constant (node.items[1]))
    return x;
  const md_node &value = node.items[0], &constant = node.items[1];
  const bool is_literal = constant.text == "const_int";
  // Conditions find memory by its path from the insn, which must not get
  // longer.
  if (!may_hold_memory (value))
    {
      if (adds && where == setting::address)
        x = "with_offset (" + x + ")";
      if (adds && is_literal && (value.text == "plus" || value.text == "minus")
          && is_constant (value.items[1]))
        x = "with_addend (" + x + (node.text == "plus" ? ", " : ", -")
            + "HOST_WIDE_INT (" + integer (constant.items[0]) + "))";
      if (scales && where == setting::address_term)
        x = "with_scale (" + x + ")";
    }
  // By itself, a product with any constant is another instruction than a shift.
  if (node.text == "minus"
      || (scales && (is_literal || where != setting::anywhere)))
    x = "read_as (" + upper_case (node.text) + ", " + x + ")";
  return x;
}

void
rtl_writer::match_fields (const md_node &node, const std::string &x,
                          setting where)
{
  for (std::size_t i = 0; i < node.items.size (); i++)
    switch (const md_node &field = node.items[i]; field.form)
      {
      case shape::rtx:
        match (field, call ("XEXP", x, i), setting_below (node, where));
        break;
      case shape::vector:
        m_matcher.tests.push_back (
            { call ("XVECLEN", x, i), std::to_string (field.items.size ()) });
        for (std::size_t j = 0; j < field.items.size (); j++)
          match (field.items[j],
                 call ("XVECEXP", x + ", " + std::to_string (i), j));
        break;
      case shape::word:
        {
          const std::string value
              = node.text == "const_int" ? "INTVAL (" + x + ")"
                : node.text == "reg"     ? "REGNO (" + x + ")"
                : node.text == "subreg"  ? "SUBREG_BYTE (" + x + ")"
                                         : call ("XINT", x, i);
          const std::string type = node.text == "reg" || node.text == "subreg"
                                       ? "unsigned"
                                       : "HOST_WIDE_INT";
          m_matcher.tests.push_back ({ "known_eq (" + value + ", " + type + " ("
                                       + integer (field) + "))" });
          break;
        }
      case shape::string:
        m_matcher.tests.push_back ({ "!strcmp (" + call ("XSTR", x, i) + ", "
                                     + cxx_string (field.text) + ")" });
        break;
      }
}

void
rtl_writer::match (const md_node &node, const std::string &x, setting where)
{
  if (node.text == "match_operand")
    bind (node, x, string_field (node, 1));
  else if (node.text == "match_scratch")
    bind (node, x, "scratch_operand");
  else if (node.text == "match_dup")
    m_duplicates.push_back ("rtx_equal_p (" + x + ", " + operand_of (node)
                            + ")");
  else if (node.text == "match_operator")
    {
      bind (node, x, string_field (node, 1));
      match_operands (node.items[2], x);
    }
  else if (node.text == "match_op_dup")
    {
      m_duplicates.push_back ("GET_CODE (" + x + ") == GET_CODE ("
                              + operand_of (node) + ") && GET_MODE (" + x
                              + ") == GET_MODE (" + operand_of (node) + ")");
      match_operands (node.items[1], x);
    }
  else
    {
      const std::string spelt = as_spelt (node, x, where);
      m_matcher.tests.push_back (
          { "GET_CODE (" + spelt + ")", upper_case (node.text) });
      if (!node.mode.empty ())
        m_matcher.tests.push_back (
            { "GET_MODE (" + spelt + ")", mode_of (node) });
      match_fields (node, spelt, where);
    }
}

void
rtl_writer::match_window (const std::vector<md_node> &items)
{
  for (const md_node &item : items)
    if (item.text == "match_scratch")
      m_scratches.push_back ({ &item, m_length, m_length });
    else if (item.text == "match_dup")
      {
        for (scratch &s : m_scratches)
          if (operand_of (*s.node) == operand_of (item))
            s.to = m_length;
      }
    else
      {
        const std::string n = std::to_string (m_length);
        if (m_length++ > 0)
          m_matcher.tests.push_back ({ "peepx_window.reaches (" + n + ")" });
        match (item, "peepx_window.pattern (" + n + ")");
      }
  if (m_length == 1)
    m_matcher.tests.push_back ({ "peepx_window.admits (1)" });
}

// Whatever comes before the rule's own conditions tests the kinds of operands,
// and so is a part of the shape.
void
rtl_writer::test_conditions (const peephole &lowered,
                             const target_facts &target)
{
  std::map<std::string, std::string> explanations;
  const auto cxx_of = [&] (const expr &test) {
    return lower_constant (test, m_rule, target, host::plugin);
  };
  for (const expr &test : m_rule.conditions)
    explanations.emplace (cxx_of (test), explain (test, m_rule));
  for (const side_condition &derived : m_rule.derived)
    explanations.emplace (cxx_of (derived.test), explain (derived, m_rule));

  for (const std::string &check : m_predicates)
    m_matcher.require (check);
  bool is_past_shape = false;
  for (const std::string &check : lowered.conditions)
    {
      const auto known = explanations.find (check);
      is_past_shape |= known != explanations.end ();
      if (!is_past_shape)
        m_matcher.require (check);
      else
        m_matcher.require (check, "peepx_window",
                           known != explanations.end ()
                               ? known->second
                               : "needs `" + with_names (check, m_rule) + "`");
    }
}

void
rtl_writer::find_scratches ()
{
  if (!m_scratches.empty ())
    m_matcher.add ("HARD_REG_SET peepx_taken = {};");
  for (const scratch &s : m_scratches)
    m_matcher.require (
        operand_of (*s.node) + " = peepx_window.find_scratch ("
            + std::to_string (s.from) + ", " + std::to_string (s.to) + ", "
            + cxx_string (string_field (*s.node, 1)) + ", " + mode_of (*s.node)
            + ", &peepx_taken)",
        "peepx_window",
        with_names ("needs a free register for " + operand_of (*s.node),
                    m_rule));
}

std::string build (const md_node &);

// ", A, B" for NODES A and B.
std::string
build_each (const std::vector<md_node> &nodes)
{
  std::string text;
  for (const md_node &node : nodes)
    text += ", " + build (node);
  return text;
}

std::string
build (const md_node &node)
{
  if (node.form == shape::word)
    return integer (node);
  if (node.form == shape::string)
    return cxx_string (node.text);
  if (node.form == shape::vector)
    return "gen_rtvec (" + std::to_string (node.items.size ())
           + build_each (node.items) + ")";

  const std::string &code = node.text;
  if (code == "match_dup" || code == "match_operand" || code == "match_scratch")
    return "copy_rtx (" + operand_of (node) + ")";
  if (code == "match_op_dup" || code == "match_operator")
    return "gen_rtx_fmt_" + std::string (node.items.back ().items.size (), 'e')
           + " (GET_CODE (" + operand_of (node) + "), "
           + (node.mode.empty () ? "GET_MODE (" + operand_of (node) + ")"
                                 : mode_of (node))
           + build_each (node.items.back ().items) + ")";
  if (code == "pc" || code == "simple_return")
    return code + "_rtx";
  if (code == "return")
    return "ret_rtx";
  if (code == "set")
    return "gen_rtx_SET (" + build_each (node.items).substr (2) + ")";
  return "gen_rtx_" + upper_case (code) + " (" + mode_of (node)
         + build_each (node.items) + ")";
}

cxx_matcher
rtl_writer::write (const rule_file &file)
{
  const instance &rule = m_rule;
  const peephole lowered = lower (rule, file.target, host::plugin);
  m_matcher.add ("rtx operands[" + std::to_string (lowered.operand_count + 1)
                 + "] = {};");
  match_window (lowered.match);
  m_matcher.add ("peepx_window.forget_assumptions ();");
  for (const std::string &check : m_duplicates)
    m_matcher.require (check);
  m_matcher.require ("facts_hold (info, peepx_window.place ())");
  test_conditions (lowered, file.target);
  find_scratches ();

  m_matcher.add_firing (rule, file, "peepx_window", [&] (const expr &e) {
    return lower_constant (e, rule, file.target, host::plugin);
  });
  m_matcher.add ("replacement peepx_replacement (peepx_window, "
                 + std::to_string (m_length) + ", peepx_firing);");
  for (const std::string &statement : lowered.preparation)
    m_matcher.add (statement);
  for (const md_node &insn : lowered.emit)
    m_matcher.add ("peepx_replacement.add (" + build (insn) + ");");
  m_matcher.add ("return peepx_replacement.commit ();");
  return m_matcher;
}

} // namespace

cxx_matcher
rtl_matcher (const instance &rule, const rule_file &file)
{
  return rtl_writer (rule).write (file);
}

} // namespace peepx
