// The part of the typer that deals with the questions that a condition can ask.

#include "check/build.h"
#include "check/typer.h"
#include "syntax/input_error.h"

#include <utility>

namespace peepx
{

using syntax::node_kind;

// bits(T), is_signed(T) and present(x), which are known without a match.
expr
typer::type_query (const node &n)
{
  if (n.args.size () != 1)
    type_arguments (n, 1);
  const node &arg = n.args[0];
  const std::optional<std::size_t> index = find_operand (arg.text);
  if (n.text == "present")
    {
      if (!index && arg.kind != node_kind::number)
        throw input_error{ arg.where, unknown ("operand", arg.text,
                                               m_rule.operand_names ()) };
      return make_literal (index && m_bound[*index], boolean_type (), n.where);
    }
  const bool is_name = arg.kind == node_kind::name && arg.mode.empty ();
  const value_type of = is_name && index ? m_rule.operands[*index].type
                        : is_name && !find_register (m_target, arg.text)
                            ? type_named (arg.text, arg.where)
                            : type (arg).type;
  if (n.text == "is_signed")
    return make_literal (of.is_signed, boolean_type (), n.where);
  if (!of.bits)
    throw input_error{ arg.where, "the width of this is not known" };
  return make_literal (of.bits, untyped (), n.where);
}

// The questions whose answer is yes or no.
expr
typer::type_relation (op kind, const node &n)
{
  const bool is_for_gimple = kind == op::no_wrap || kind == op::single_use;
  if (kind != op::same && is_for_gimple != is_gimple ())
    throw input_error{ n.where, in_quotes (n.text) + " is only for "
                                    + (is_for_gimple ? "GIMPLE" : "RTL") };
  const bool takes_two = kind == op::same || kind == op::overlap
                         || kind == op::may_alias || kind == op::only_low
                         || kind == op::aligned
                         || (kind == op::dead && n.args.size () == 2);
  const context outer = std::exchange (m_context, context::test);
  expr result
      = make_condition (kind, type_arguments (n, takes_two ? 2 : 1), n.where);
  std::vector<expr> &args = result.args;
  if (kind == op::dead || kind == op::only_low)
    require (args[0], operand_kind::reg);
  else if (kind >= op::may_alias && kind <= op::address_space)
    for (const expr &arg : args)
      require (arg, operand_kind::mem);
  else if (kind == op::aligned)
    {
      require (args[0], operand_kind::mem);
      if (const mpz_class &bytes = args[1].value;
          args[1].kind != op::literal || bytes > 1024
          || mpz_popcount (bytes.get_mpz_t ()) != 1)
        throw input_error{ args[1].where,
                           "expected a number of bytes that is a power of 2" };
    }
  else if (kind == op::no_wrap)
    settle (args[0]);
  else if (!is_gimple ())
    for (const expr &arg : args)
      if (arg.kind != op::operand && !may_be (arg, operand_kind::mem))
        require (arg, operand_kind::reg);

  if (kind == op::only_low)
    {
      settle (args[1]);
      if (!args[1].is_constant || !is_integer (args[1].type))
        throw input_error{ args[1].where, "expected a number of bits" };
    }
  if (kind == op::dead)
    {
      result.value = takes_two ? args[1].value : m_rule.match.size ();
      if ((takes_two && args[1].kind != op::literal) || result.value < 0
          || result.value > m_rule.match.size ())
        throw input_error{ args[1].where,
                           "expected a count of matched instructions, from 0 "
                           "to "
                               + std::to_string (m_rule.match.size ()) };
      args.resize (1);
    }
  m_context = outer;
  return result;
}

// The questions whose answer is a number, and is_pow2.
expr
typer::type_fact (op kind, const node &n)
{
  const bool is_arithmetic = kind == op::log2 || kind == op::is_pow2;
  if (m_context == context::pattern && !is_arithmetic)
    throw input_error{ n.where,
                       in_quotes (n.text) + " cannot stand in a match" };
  const bool is_for_gimple
      = kind == op::uses || kind == op::range_min || kind == op::range_max;
  if ((is_for_gimple && !is_gimple ()) || (kind == op::regno && is_gimple ()))
    throw input_error{ n.where, in_quotes (n.text) + " is only for "
                                    + (is_for_gimple ? "GIMPLE" : "RTL") };
  const context outer = m_context;
  if (!is_arithmetic)
    m_context = context::test;
  expr arg = std::move (type_arguments (n, 1)[0]);
  if (!is_arithmetic && !is_gimple ())
    require (arg, operand_kind::reg);
  m_context = outer;
  if (arg.kind != op::literal || !is_arithmetic)
    settle (arg);
  if (is_arithmetic && !arg.is_constant)
    throw input_error{ arg.where,
                       describe (arg) + " is not known at compile time" };
  const bool is_count = kind == op::regno || kind == op::uses;
  if (!is_count && arg.type.kind != type_kind::integer)
    throw input_error{ arg.where, describe (arg) + " is not an integer" };

  const value_type type = kind == op::is_pow2 ? boolean_type ()
                          : kind == op::uses  ? gimple_type (32, false)
                          : kind == op::regno ? default_type ()
                                              : arg.type;
  expr result = make (kind, type, { std::move (arg) }, n.where);
  result.is_constant = true;
  return folded (std::move (result));
}

} // namespace peepx
