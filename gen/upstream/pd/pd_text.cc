#include "upstream/pd/pd_text.h"

#include "check/build.h"
#include "check/operators.h"
#include "emit/spelling.h"

namespace peepx
{
namespace
{

bool
shifts (const expr &e)
{
  const operator_info *info = info_of (e.kind);
  return info && info->shape == signature::shift;
}

// GIMPLE compares to a boolean, and converts that.
bool
stores_comparison (const expr &e)
{
  return is_comparison (e.kind) && e.type.kind != type_kind::boolean;
}

std::string
pd_operator (const expr &e)
{
  if (e.kind == op::convert)
    return "convert";
  const std::string code (e.kind == op::other ? e.text : tree_code (e.kind));
  if (code.empty ())
    throw pd_obstacle{ "GIMPLE has no code for one of its operations" };
  return pd_cell_text (pd_cell::code, code.substr (0, code.rfind ("_expr")));
}

// GCC writes x - 1 as x + -1, unless that would overflow.
std::optional<expr>
as_sum (const expr &e)
{
  if (e.kind != op::sub || e.args[1].kind != op::literal)
    return std::nullopt;
  expr sum = e;
  sum.kind = op::add;
  sum.args[1] = make_literal (-e.args[1].value, e.type, e.where);
  if (e.type.is_signed && sum.args[1].value == e.args[1].value)
    return std::nullopt;
  return sum;
}

class pd_writer
{
public:
  pd_writer (const instance &rule, const rule_file &file)
      : m_rule (rule), m_file (file), m_values (rule)
  {
    std::set<std::size_t> typed;
    find_counts (rule.pattern, false, typed);
    for (const std::size_t each : typed)
      m_values.counts.erase (each);
  }

  pd_text run ()
  {
    if (m_rule.pattern.type.kind != type_kind::boolean)
      m_text.typed.push_back ({ "type", m_rule.pattern.type });
    m_text.pattern = pattern (m_rule.pattern, 0, false);
    for (const expr &each : m_rule.conditions)
      require (m_values.condition (each));
    for (const side_condition &each : m_rule.derived)
      require (m_values.condition (each.test));
    for (const cost_guard &guard : m_rule.guards)
      if (const mpz_class &limit = m_file.tunables[guard.limit].default_value;
          limit != 0)
        require (spelling::call (
            "wi::les_p", { m_values.widest (guard.cost), limit.get_str () }));
    m_text.result = result (m_rule.replacement, true, false);
    require ("");
    m_text.declarations = m_values.declarations;
    m_text.statements = m_values.statements;
    return m_text;
  }

private:
  void find_counts (const expr &e, bool is_count, std::set<std::size_t> &typed)
  {
    if (e.kind == op::operand)
      (is_count && e.is_constant ? m_values.counts : typed)
          .insert (e.operand.value_or (0));
    for (std::size_t i = 0; i < e.args.size (); ++i)
      find_counts (e.args[i], shifts (e) && i == 1, typed);
  }

  void require (const std::string &condition)
  {
    for (const std::string &each : m_values.requirements)
      m_text.conditions.push_back (each);
    m_values.requirements.clear ();
    if (!condition.empty ())
      m_text.conditions.push_back (condition);
  }

  // A number in the match is an operand of its own, past the rule's.
  // Predicates such as integer_onep would tie the file to match.pd's own
  // declarations, so that genmatch could not check it alone.
  std::string matched_number (const expr &e, bool is_count)
  {
    expr named = e;
    named.kind = op::operand;
    named.operand = m_rule.operands.size () + m_numbers++;
    const std::string name = m_values.capture (named);
    expr test;
    test.kind = op::eq;
    test.args = { named, e };
    require (is_count ? spelling::call ("wi::to_widest", { name }) + " == "
                            + pd_cell_text (pd_cell::number, e.value.get_str ())
                      : m_values.condition (test));
    return "INTEGER_CST" + name;
  }

  // The operands of E, whose own type is that of the TYPED'th value.
  std::string operands (const expr &e, std::size_t typed)
  {
    std::string text;
    std::size_t first = typed;
    for (std::size_t i = 0; i < e.args.size (); ++i)
      {
        const expr &arg = e.args[i];
        const bool is_count = shifts (e) && i == 1;
        const bool is_free = is_count || e.kind == op::convert
                             || e.kind == op::other
                             || (is_comparison (e.kind) && i == 0);
        const bool is_typed
            = is_free && arg.type.kind != type_kind::boolean
              && !(is_count
                   && (arg.kind == op::literal
                       || (arg.operand
                           && m_values.counts.count (*arg.operand))));
        if (!is_typed)
          {
            text += " " + pattern (arg, first, is_count);
            continue;
          }
        const std::size_t own = m_text.typed.size ();
        m_text.typed.push_back ({ "", arg.type });
        if (is_comparison (e.kind))
          first = own;
        const std::string piece = arg.kind == op::literal
                                      ? matched_number (arg, false)
                                      : pattern (arg, own, false);
        m_text.typed[own].tree
            = "TREE_TYPE ("
              + (arg.kind == op::literal ? piece.substr (piece.find ('@'))
                                         : m_values.capture (arg))
              + ")";
        text += " " + piece;
      }
    return text;
  }

  std::string pattern (const expr &e, std::size_t typed, bool is_count)
  {
    if (e.kind == op::literal)
      return matched_number (e, is_count);
    const std::size_t index = e.operand.value_or (0);
    if (!m_seen.insert (index).second)
      return m_values.capture (e);
    if (e.kind == op::operand)
      {
        const std::string name = m_values.capture (e);
        if (m_values.counts.count (index))
          require (spelling::call ("wi::ltu_p",
                                   { "wi::to_widest (" + name + ")", "128" }));
        return (e.is_constant ? "INTEGER_CST" : "") + name;
      }
    const std::string name = &e == &m_rule.pattern ? "" : m_values.capture (e);
    const bool swaps
        = (is_commutative (e.kind) || e.kind == op::eq || e.kind == op::ne)
          && !e.args[1].is_constant && !equal (e.args[0], e.args[1]);
    const std::optional<expr> sum = as_sum (e);
    const expr &spelt = sum ? *sum : e;
    const std::string head = pd_operator (spelt) + (swaps ? ":c" : "");
    if (e.kind >= op::add && e.kind <= op::abs
        && e.type.kind != type_kind::boolean)
      m_text.typed[typed].may_overflow = true;
    const std::string rest = operands (spelt, typed);
    return stores_comparison (e) ? "(convert" + name + " (" + head + rest + "))"
                                 : "(" + head + name + rest + ")";
  }

  std::string result (const expr &e, bool is_root, bool is_count)
  {
    using spelling::call;
    const bool is_any_type = e.kind == op::operand && !is_count
                             && m_values.counts.count (e.operand.value_or (0));
    if (e.operand && !is_any_type)
      return m_values.capture (e);
    const std::string type
        = is_root ? "type" : pd_cell_text (pd_cell::type, e.type);
    if (e.is_constant && e.type.kind == type_kind::boolean)
      return "{ "
             + call ("constant_boolean_node",
                     { m_values.condition (e),
                       is_root ? "type" : "boolean_type_node" })
             + "; }";
    if (e.kind == op::literal && signed_value (e).fits_slong_p ())
      return "{ "
             + call ("build_int_cst",
                     { is_count ? "integer_type_node" : type,
                       pd_cell_text (pd_cell::number, spelling::integer_text (
                                                          signed_value (e))) })
             + "; }";
    if (e.is_constant)
      return "{ " + call ("wide_int_to_tree", { type, m_values.constant (e) })
             + "; }";
    if (e.text == "mult_highpart_expr")
      require (
          call ("can_mult_highpart_p", { call ("TYPE_MODE", { type }),
                                         call ("TYPE_UNSIGNED", { type }) })
          + " == 1");
    std::string rest;
    for (std::size_t i = 0; i < e.args.size (); ++i)
      rest += " " + result (e.args[i], false, shifts (e) && i == 1);
    const std::string typed
        = is_root ? "" : ":" + pd_cell_text (pd_cell::type_name, e.type);
    if (stores_comparison (e))
      return "(convert" + typed + " (" + pd_operator (e) + rest + "))";
    return "(" + pd_operator (e)
           + (e.kind == op::convert || e.kind == op::other ? typed : "") + rest
           + ")";
  }

  const instance &m_rule;
  const rule_file &m_file;
  pd_values m_values;
  pd_text m_text;
  std::set<std::size_t> m_seen;
  std::size_t m_numbers = 0;
};

} // namespace

pd_text
pd_text_of (const instance &rule, const rule_file &file)
{
  return pd_writer (rule, file).run ();
}

} // namespace peepx
