#include "emit/peephole.h"

#include "check/build.h"
#include "check/operators.h"
#include "check/target_conditions.h"
#include "emit/memory_attributes.h"
#include "emit/rtl_text.h"
#include "emit/spelling.h"
#include "syntax/cxx_text.h"

namespace peepx
{
namespace
{

md_node
word (const std::string &text)
{
  return { md_node::shape::word, text, "", {} };
}

md_node
number (std::size_t value)
{
  return word (std::to_string (value));
}

md_node
string (const std::string &text)
{
  return { md_node::shape::string, text, "", {} };
}

md_node
vector (std::vector<md_node> items)
{
  return { md_node::shape::vector, "", "", std::move (items) };
}

md_node
rtx (std::string_view code, const std::string &mode, std::vector<md_node> items)
{
  return { md_node::shape::rtx, std::string (code), mode, std::move (items) };
}

md_node
dup (std::size_t index)
{
  return rtx ("match_dup", "", { number (index) });
}

// The test that an operand is of KIND.  A predicate may accept more, as
// register_operand does a subreg, and the proof speaks only for the kind.
std::string
kind_test (const operand &o)
{
  if (o.kind == operand_kind::constant && o.predicate != "const_int_operand")
    return "CONST_INT_P";
  return o.kind == operand_kind::reg   ? "REG_P"
         : o.kind == operand_kind::mem ? "MEM_P"
                                       : "";
}

// Whether O has none but one of GCC's predicates that accept several kinds.
bool
has_loose_predicate (const operand &o)
{
  return o.predicate.empty () || o.predicate == "general_operand"
         || o.predicate == "nonimmediate_operand"
         || o.predicate == "nonmemory_operand"
         || o.predicate == "immediate_operand";
}

class lowerer
{
public:
  lowerer (const instance &rule, const target_facts &target, host where,
           mode_spelling modes)
      : m_rule (rule), m_host (where), m_text (rule, target, where),
        m_memory (rule, m_text), m_is_matched (rule.operands.size ())
  {
    if (modes == mode_spelling::alike)
      m_text.spell_modes_alike ();
    // Parts are reached through the insns, and take no place in operands[].
    std::size_t &count = m_result.operand_count = rule.operands.size ();
    while (count > 0 && rule.operands[count - 1].kind == operand_kind::part)
      --count;
  }

  peephole run ()
  {
    lower_match ();
    for (const expr &condition : m_rule.conditions)
      {
        m_result.conditions.push_back (m_text.condition (condition));
        // The plugin reports on each condition by itself.
        if (m_host == host::back_end)
          m_text.assume (condition);
      }
    for (const side_condition &condition : m_rule.derived)
      m_result.conditions.push_back (m_text.condition (condition.test));
    for (std::string &condition : m_memory.conditions ())
      m_result.conditions.push_back (std::move (condition));

    m_in_match = false;
    if (!m_rule.preparation.empty ())
      m_result.preparation.push_back (m_rule.preparation);
    for (std::string &statement : m_memory.merge_into_operands ())
      m_result.preparation.push_back (std::move (statement));
    for (const instruction &insn : m_rule.emit)
      m_result.emit.push_back (lower_insn (insn));
    if (m_rule.emit.empty ())
      emit_nothing ();
    return std::move (m_result);
  }

private:
  void lower_match ()
  {
    for (std::size_t step = 0; step <= m_rule.match.size (); ++step)
      {
        mark_scratches (step);
        if (step < m_rule.match.size ())
          m_result.match.push_back (lower_insn (m_rule.match[step]));
      }
    std::vector<std::string> &tests = m_result.conditions;
    for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
      if (const std::string test = kind_test (m_rule.operands[i]);
          !test.empty () && needs_kind_test (m_rule.operands[i]))
        tests.push_back (test + " (" + operand_text (i) + ")");
      else if (is_any_destination (i))
        tests.push_back ("(REG_P (" + operand_text (i) + ") || MEM_P ("
                         + operand_text (i) + "))");
    for (const auto &[part, index] : m_made)
      {
        const std::string narrow = operand_text (index),
                          wide = m_text.rtx (part->args[0]);
        tests.push_back ("REG_P (" + narrow + ")");
        if (m_rule.operands[part->args[0].operand.value_or (0)].kind
            != operand_kind::reg)
          tests.push_back ("REG_P (" + wide + ")");
        tests.push_back (part->kind == op::lowpart
                             ? m_text.is_lowpart (narrow, *part)
                             : "(int) REGNO (" + narrow
                                   + ") == " + subreg_call (*part, false));
      }
  }

  // A back end is taken to know what its own predicates accept, so that its
  // patterns come back from a rule as they were.
  bool needs_kind_test (const operand &o) const
  {
    if (!m_rule.is_verbatim)
      return true;
    return !m_rule.is_taken_on_trust ()
           && (m_host == host::plugin || has_loose_predicate (o));
  }

  // A proof takes such an operand for a register or memory, not a bit-field.
  bool is_any_destination (std::size_t index) const
  {
    bool is_set = false;
    const auto visit = [&] (const expr &part) {
      is_set |= part.kind == op::set && part.args[0].kind == op::operand
                && part.args[0].operand == index;
    };
    for_each_part (m_rule.match, visit);
    for_each_part (m_rule.emit, visit);
    return is_set && m_rule.operands[index].kind == operand_kind::any
           && !m_rule.is_verbatim && !m_rule.unmodelled;
  }

  void mark_scratches (std::size_t step)
  {
    for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
      {
        const operand &o = m_rule.operands[i];
        if (o.kind == operand_kind::scratch && o.free_from == step)
          m_result.match.push_back (
              rtx ("match_scratch", o.type.name,
                   { number (i), string (o.constraint) }));
        else if (o.kind == operand_kind::scratch && o.free_to == step)
          m_result.match.push_back (dup (i));
      }
  }

  // A note makes the sequence one that GCC takes for a match.
  void emit_nothing ()
  {
    m_result.emit.push_back (rtx ("const_int", "", { word ("0") }));
    if (!m_rule.is_verbatim || m_rule.preparation.empty ())
      m_result.preparation.emplace_back (
          "emit_note (NOTE_INSN_DELETED);\nDONE;");
  }

  md_node lower_insn (const instruction &insn)
  {
    std::vector<md_node> parts = lower_all (insn.parts);
    if (!insn.is_parallel)
      return std::move (parts[0]);
    return rtx ("parallel", "", { vector (std::move (parts)) });
  }

  std::vector<md_node> lower_all (const std::vector<expr> &list)
  {
    std::vector<md_node> result;
    result.reserve (list.size ());
    for (const expr &each : list)
      result.push_back (lower_expr (each));
    return result;
  }

  // Whether E is a subreg that register allocation has made a register.
  bool is_part_of_register (const expr &e) const
  {
    if (e.text != "subreg" || m_rule.is_verbatim
        || e.args[0].kind != op::operand
        || m_rule.operands[e.args[0].operand.value_or (0)].kind
               != operand_kind::reg)
      return false;
    bool is_bound = !m_in_match;
    for_each_part (m_rule.match, [&] (const expr &part) {
      for_each_node (part, [&] (const expr &user) {
        for (const expr &arg : user.args)
          is_bound |= user.kind != op::lowpart && user.text != "subreg"
                      && equal (arg, e.args[0]);
      });
    });
    return is_bound;
  }

  // The register for the subreg E, or with !MAKES_RTX its number.
  std::string subreg_call (const expr &e, bool makes_rtx) const
  {
    const std::string whole = m_text.rtx (e.args[0]),
                      mode = "GET_MODE (" + whole + ")",
                      byte = m_text.as_signed (e.args[1]);
    return makes_rtx ? spelling::call (
               "simplify_gen_subreg", { mode_text (e.type), whole, mode, byte })
                     : spelling::call ("simplify_subreg_regno",
                                       { m_text.regno (e.args[0]), mode, byte,
                                         mode_text (e.type) });
  }

  md_node lower_expr (const expr &e)
  {
    if (e.kind == op::literal)
      return rtx ("const_int", "", { word (signed_value (e).get_str ()) });
    if (e.kind == op::operand)
      return lower_operand (e.operand.value_or (0));
    if (e.kind == op::hard_reg)
      return rtx ("reg", e.type.name, { word (m_text.regno (e)) });
    if (e.kind == op::chosen)
      return lower_chosen (e);
    if (e.kind == op::other)
      return is_part_of_register (e) ? lower_made (e) : lower_other (e);
    if (e.kind == op::lowpart || e.is_constant || (e.operand && !m_in_match))
      return lower_made (e);
    return rtx (rtl_code (e.kind),
                e.kind == op::strict_low_part ? "" : e.type.name,
                lower_all (e.args));
  }

  md_node lower_operand (std::size_t index)
  {
    if (!m_in_match || m_is_matched[index])
      return dup (index);
    m_is_matched[index] = true;
    const operand &o = m_rule.operands[index];
    md_node result = rtx ("match_operand", o.type.name, { number (index) });
    if (!o.predicate.empty ())
      result.items.push_back (string (o.predicate));
    return result;
  }

  md_node lower_chosen (const expr &e)
  {
    const std::size_t index = e.chooser.value_or (0);
    const operand &o = m_rule.operands[index];
    if (!m_in_match || m_is_matched[index])
      return rtx ("match_op_dup", e.type == o.type ? "" : e.type.name,
                  { number (index), vector (lower_all (e.args)) });
    m_is_matched[index] = true;
    return rtx (
        "match_operator", e.type.name,
        { number (index), string (o.predicate), vector (lower_all (e.args)) });
  }

  md_node lower_other (const expr &e)
  {
    const std::string_view format = rtl_format (e.text).value_or ("e");
    const char last = format.empty () ? 'e' : format.back ();
    const bool ends_in_word = last == 'i' || last == 's';
    std::vector<md_node> items;
    for (std::size_t i = 0; i + ends_in_word < e.args.size (); ++i)
      items.push_back (lower_expr (e.args[i]));
    if (format.substr (0, 1) == "E")
      items = { vector (std::move (items)) };
    if (ends_in_word)
      {
        const expr &arg = e.args.back ();
        items.push_back (last == 's' ? string (arg.text)
                         : arg.kind == op::symbol
                             ? word (arg.text)
                             : word (signed_value (arg).get_str ()));
      }
    return rtx (e.text, e.type.name, std::move (items));
  }

  // A constant, low part or matched mem, which takes an operand of its own.
  md_node lower_made (const expr &e)
  {
    for (const auto &[known, index] : m_made)
      if (equal (*known, e))
        return dup (index);
    const std::size_t index = m_result.operand_count++;
    m_made.emplace_back (&e, index);
    if (m_in_match)
      return rtx ("match_operand", e.type.name,
                  { number (index), string ("register_operand") });
    m_result.preparation.push_back (preparation (e, operand_text (index)));
    return dup (index);
  }

  std::string preparation (const expr &e, const std::string &made) const
  {
    if (e.kind == op::mem)
      return made + " = copy_rtx (" + m_text.rtx (e) + ");"
             + m_memory.merge_into (made, e);
    if (e.is_constant)
      return made + " = "
             + (is_integer (e.type)
                    ? m_text.const_int (e)
                    : "GEN_INT (" + spelling::closed (e.text) + ")")
             + ";";
    if (e.kind == op::other)
      return made + " = " + subreg_call (e, true) + ";\nif (!" + made
             + " || !REG_P (" + made + "))\n  FAIL;";
    const std::string whole = m_text.rtx (e.args[0]);
    // A wider mode may spread into the next register, if the rule can know
    // what that is.
    const std::string strays
        = may_know_neighbours (m_rule) && !m_rule.unmodelled
                  && e.type.bits > e.args[0].type.bits
              ? "REGNO (" + made + ") != REGNO (" + whole + ")"
              : "REG_NREGS (" + made + ") > REG_NREGS (" + whole + ")";
    const bool is_narrower = e.type.bits && e.type.bits <= e.args[0].type.bits;
    return made + " = "
           + spelling::call ("lowpart_subreg", { mode_text (e.type), whole,
                                                 "GET_MODE (" + whole + ")" })
           + ";\nif (!" + made + " || !REG_P (" + made + ")"
           + (is_narrower ? "" : " || " + strays) + ")\n  FAIL;";
  }

  const instance &m_rule;
  const host m_host;
  rtl_text m_text;
  const memory_attributes m_memory;
  std::vector<bool> m_is_matched;
  std::vector<std::pair<const expr *, std::size_t>> m_made;
  bool m_in_match = true;
  peephole m_result;
};

} // namespace

peephole
lower (const instance &rule, const target_facts &target, host where,
       mode_spelling modes)
{
  return lowerer (rule, target, where, modes).run ();
}

std::string
lower_constant (const expr &e, const instance &rule, const target_facts &target,
                host where)
{
  const rtl_text text (rule, target, where);
  return e.type.kind == type_kind::boolean ? text.condition (e)
                                           : text.as_signed (e);
}

} // namespace peepx
