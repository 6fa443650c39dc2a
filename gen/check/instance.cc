#include "check/instance.h"

#include "check/build.h"
#include "check/derive.h"
#include "check/shape.h"
#include "check/target_conditions.h"
#include "check/typer.h"
#include "syntax/cxx_effects.h"
#include "syntax/lexer.h"

#include <algorithm>

namespace peepx
{
namespace
{

using syntax::node;
using syntax::node_kind;

struct kind_name
{
  const char *name;
  operand_kind kind;
  const char *predicate;
  bool in_rtl, in_gimple;
};

constexpr kind_name kind_names[] = {
  { "reg", operand_kind::reg, "register_operand", true, false },
  { "mem", operand_kind::mem, "memory_operand", true, false },
  { "const", operand_kind::constant, "const_int_operand", true, true },
  { "value", operand_kind::value, "", false, true },
  { "any", operand_kind::any, "", true, false },
  { "label", operand_kind::label, "", true, false },
  { "scratch", operand_kind::scratch, "", true, false },
  { "operator", operand_kind::operation, "", true, false },
  { "one", operand_kind::operation, "", true, true },
  { "prepared", operand_kind::prepared, "", true, false },
};

class instance_checker
{
public:
  instance_checker (const syntax::rule_body &written, const file_scope &scope,
                    target_facts &target)
      : m_written (written), m_target (target),
        m_typer (scope, target, m_rule, written.verbatim)
  {
  }

  checked_instance run ()
  {
    for (const syntax::declaration &each : m_written.declarations)
      attempt ([&] { declare (each); });
    if (m_result.errors.empty () && !is_filtered_out ())
      check_clauses ();
    return std::move (m_result);
  }

private:
  template <typename Step>
  void attempt (Step step)
  {
    try
      {
        step ();
      }
    catch (const input_error &error)
      {
        m_result.errors.push_back (error);
      }
  }

  void check_clauses ()
  {
    if (m_target.is_gimple ())
      attempt ([&] { check_gimple_match (); });
    else
      m_rule.match = instructions (m_written.match, context::pattern);
    // What follows would only complain of the operands that were not reached.
    if (!m_result.errors.empty () || !check_conditions ())
      return;
    attempt ([&] { check_emit (); });
    check_other_clauses ();
    if (m_result.errors.empty ())
      attempt ([&] { finish (); });
  }

  const kind_name &kind_of (const node &word) const
  {
    std::vector<std::string> known;
    for (const kind_name &each : kind_names)
      if (m_target.is_gimple () ? each.in_gimple : each.in_rtl)
        {
          if (word.text == each.name)
            return each;
          known.emplace_back (each.name);
        }
      else if (word.text == each.name)
        throw input_error{ word.where, in_quotes (word.text) + " is only for "
                                           + (each.in_rtl ? "RTL" : "GIMPLE") };
    throw input_error{ word.where,
                       unknown ("kind of operand", word.text, known) };
  }

  void declare (const syntax::declaration &d)
  {
    const std::string &name = d.name.text;
    if (m_typer.find_operand (name) && name != "_")
      throw input_error{ d.name.where,
                         in_quotes (name) + " is declared twice" };
    if (find_register (m_target, name) || name == "pc")
      throw input_error{ d.name.where, in_quotes (name) + " names a register" };
    const kind_name &kind = kind_of (d.kind);
    operand result;
    result.name = name;
    result.kind = kind.kind;
    result.where = d.name.where;
    if (d.mode)
      result.type = m_typer.type_named (d.mode->text, d.mode->where);
    else if (d.choices.empty ()
             && (m_target.is_gimple () || kind.kind == operand_kind::scratch))
      throw input_error{ d.kind.where,
                         in_quotes (name) + " needs a "
                             + (m_target.is_gimple () ? "type" : "mode") };
    if (d.detail && m_target.is_gimple ())
      throw input_error{ d.detail->where, "GIMPLE operands have no predicate" };
    if (kind.kind == operand_kind::scratch)
      declare_scratch (d, result);
    else if (d.from)
      throw input_error{ d.kind.where, "only a scratch has a lifetime" };
    else if (!m_target.is_gimple ())
      result.predicate = d.detail ? d.detail->text : kind.predicate;
    check_predicate (d, result);
    for (const node &choice : d.choices)
      if (const operator_info *info = choice_operator (choice.text))
        result.choices.push_back (info->kind);
    m_rule.operands.push_back (std::move (result));
  }

  // A predicate becomes the name of a C++ function.
  static void check_predicate (const syntax::declaration &d,
                               const operand &declared)
  {
    const std::string &text = declared.predicate;
    const auto is_allowed = [] (char c) {
      return syntax::is_name_character (c) || c == '<' || c == '>' || c == ':';
    };
    if (!std::all_of (text.begin (), text.end (), is_allowed))
      throw input_error{ d.detail->where,
                         in_quotes (text) + " is not a predicate's name" };
    if (d.kind.text == "operator" && text.empty ())
      throw input_error{ d.kind.where, "an operator needs a predicate; or "
                                       "list its codes with 'one of'" };
  }

  void declare_scratch (const syntax::declaration &d, operand &scratch) const
  {
    if (!d.detail || d.detail->text.empty ())
      throw input_error{ d.kind.where, "a scratch needs a register class, as "
                                       "in 'scratch SI \"r\"'" };
    const std::size_t length
        = std::count_if (m_written.match.begin (), m_written.match.end (),
                         [] (const node &insn) { return !insn.args.empty (); });
    scratch.constraint = d.detail->text;
    scratch.free_from = d.from.value_or (0);
    scratch.free_to = d.to.value_or (length);
    if (scratch.free_from > scratch.free_to || scratch.free_to > length)
      throw input_error{ d.kind.where, "a lifetime runs forward, within 0.."
                                           + std::to_string (length) };
  }

  // Whether N can be worked out from the iterators alone.
  bool is_static (const node &n) const
  {
    if (n.kind == node_kind::call
        && (n.text == "bits" || n.text == "is_signed"))
      return n.args.size () == 1 && n.args[0].kind == node_kind::name;
    return (n.kind == node_kind::number || n.kind == node_kind::operation)
           && std::all_of (n.args.begin (), n.args.end (),
                           [&] (const node &arg) { return is_static (arg); });
  }

  bool is_false (const node &n)
  {
    if (n.kind == node_kind::operation && n.text == "&&")
      return is_false (n.args[0]) || is_false (n.args[1]);
    if (!is_static (n))
      return false;
    const expr value = m_typer.condition (n);
    return value.kind == op::literal && value.value == 0;
  }

  // A filter on widths comes first: what it rejects need not be well typed.
  bool is_filtered_out ()
  {
    bool result = false;
    for (const node &condition : m_written.conditions)
      attempt ([&] { result = result || is_false (condition); });
    return result || !m_result.errors.empty ();
  }

  std::vector<instruction> instructions (const std::vector<node> &written,
                                         context where)
  {
    std::vector<instruction> result;
    for (const node &insn : written)
      attempt ([&] {
        if (result.size () == limits::instructions)
          throw input_error{ insn.where,
                             "a sequence may have at most "
                                 + std::to_string (limits::instructions)
                                 + " instructions" };
        if (!insn.args.empty ())
          result.push_back (one_instruction (insn, where));
      });
    return result;
  }

  instruction one_instruction (const node &insn, context where)
  {
    const node &first = insn.args[0];
    const bool is_spelt_out = insn.args.size () == 1 && first.text == "parallel"
                              && first.kind == node_kind::call
                              && !first.args.empty ();
    const std::vector<node> &parts = is_spelt_out ? first.args : insn.args;
    if (parts.size () > limits::instruction_parts)
      throw input_error{ insn.where,
                         "an instruction may have at most "
                             + std::to_string (limits::instruction_parts)
                             + " parts" };
    instruction result;
    result.is_parallel = is_spelt_out || parts.size () > 1;
    for (const node &part : parts)
      result.parts.push_back (m_typer.statement (part, where));
    return result;
  }

  static const node &only_expression (const std::vector<node> &clause)
  {
    if (clause.size () != 1 || clause[0].args.size () != 1)
      throw input_error{ clause.back ().where,
                         "in GIMPLE, 'match' and 'emit' each take one value" };
    return clause[0].args[0];
  }

  void check_gimple_match ()
  {
    m_rule.pattern = m_typer.pattern (only_expression (m_written.match));
    if (m_rule.pattern.args.empty () || m_rule.pattern.is_constant)
      throw input_error{ m_written.match[0].where,
                         "a match must be an operation on some value" };
    if (is_untyped (m_rule.pattern.type))
      throw input_error{
        m_rule.pattern.where,
        "this match has no type; give its number one, as in 'convert.u32(1)'"
      };
  }

  // False if one is false whatever is matched.
  bool check_conditions ()
  {
    bool possible = m_target.is_gimple () || !m_rule.match.empty ();
    for (const node &written : m_written.conditions)
      attempt ([&] {
        if (!possible)
          return;
        for (expr &each : conjuncts (m_typer.condition (written)))
          if (each.kind != op::literal)
            m_rule.conditions.push_back (std::move (each));
          else
            possible = each.value != 0;
      });
    return possible;
  }

  void check_emit ()
  {
    const std::vector<node> &emit = m_written.emit;
    if (m_target.is_gimple ())
      m_rule.replacement
          = m_typer.replacement (only_expression (emit), m_rule.pattern.type);
    else if (emit.size () != 1 || emit[0].args.size () != 1
             || emit[0].args[0].text != "nothing")
      m_rule.emit = instructions (emit, context::replacement);
  }

  void check_other_clauses ()
  {
    for (const node &written : m_written.assertions)
      attempt (
          [&] { m_rule.assertions.push_back (m_typer.condition (written)); });
    for (const syntax::warn_clause &written : m_written.warnings)
      attempt ([&] {
        expr when = m_typer.condition (written.when);
        if (when.kind != op::literal || when.value != 0)
          m_rule.warnings.push_back ({ written.message, std::move (when) });
      });
    for (const syntax::cost_clause &written : m_written.costs)
      attempt ([&] {
        m_rule.guards.push_back ({ m_typer.constant (written.cost),
                                   m_typer.tunable_named (written.limit) });
      });
    for (const node &written : m_written.kept)
      attempt ([&] { m_kept.push_back (m_typer.register_named (written)); });
    for (const node &written : m_written.preparation)
      attempt ([&] {
        if (m_target.is_gimple ())
          throw input_error{ written.where, "'prepare' is only for RTL" };
        m_rule.preparation += (m_rule.preparation.empty () ? "" : "\n")
                              + m_typer.cxx_text (written);
      });
  }

  void settle_operands ()
  {
    for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
      {
        operand &each = m_rule.operands[i];
        if (each.kind == operand_kind::prepared && each.name != "_"
            && m_rule.preparation.empty ())
          throw input_error{ each.where, "there is no 'prepare' clause to set "
                                             + in_quotes (each.name) };
        if (!m_typer.is_bound (i) && each.kind != operand_kind::scratch
            && each.kind != operand_kind::operation)
          each.kind = operand_kind::prepared;
      }
  }

  void check_cxx_only_asks ()
  {
    const auto check = [&] (const expr &root) {
      for_each_node (root, [&] (const expr &e) {
        if (e.kind != op::cxx || m_rule.unmodelled)
          return;
        if (const std::optional<std::string> effect = side_effect_of (e.text))
          m_rule.unmodelled = "its C++ " + *effect
                              + ", and so may change the code that it matched";
      });
    };
    for_each_test (m_rule, check);
    for_each_part (m_rule.emit, check);
    check (m_rule.replacement);
  }

  void finish ()
  {
    const auto &operands = m_rule.operands;
    const bool makes_operands
        = std::any_of (operands.begin (), operands.end (), [] (const auto &o) {
            return o.kind == operand_kind::prepared && o.name != "_";
          });
    settle_operands ();
    if (makes_operands || !only_fails (m_rule.preparation))
      m_rule.unmodelled = "its 'prepare' clause may do more than FAIL";
    check_cxx_only_asks ();
    if (m_written.verbatim && m_written.trusted && !m_rule.unmodelled)
      m_rule.unmodelled = "it is taken from the back end as it stands";
    m_rule.is_verbatim = m_written.verbatim;

    if (m_target.is_gimple ())
      {
        m_result.orders = shape_gimple (std::move (m_rule));
        return;
      }
    shape_rtl (m_rule);
    if (!m_rule.unmodelled
        && relates_register_of_unknown_size (m_rule, m_target))
      m_rule.unmodelled = "it relates registers by their numbers, and the size "
                          "of one is not known";
    if (!m_written.verbatim)
      {
        m_rule.derived = derive (m_rule, m_target, m_kept);
        for (side_condition &each : target_conditions (m_rule, m_target))
          m_rule.derived.push_back (std::move (each));
      }
    else if (!m_rule.unmodelled)
      m_rule.derived = model_conditions (m_rule, m_target);
    m_result.orders.push_back (std::move (m_rule));
  }

  const syntax::rule_body &m_written;
  target_facts &m_target;
  instance m_rule;
  typer m_typer;
  std::vector<expr> m_kept;
  checked_instance m_result;
};

} // namespace

checked_instance
check_instance (const syntax::rule_body &expanded, const file_scope &scope,
                target_facts &target)
{
  return instance_checker (expanded, scope, target).run ();
}

} // namespace peepx
