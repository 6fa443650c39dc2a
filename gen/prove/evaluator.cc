#include "prove/evaluator.h"

namespace peepx::prove
{

namespace
{

// The name that apply_operator has for a tree code that rules spell out.
std::string
code_of_tree (const expr &e)
{
  const std::string suffix = "_expr";
  std::string code = e.text;
  if (code.size () > suffix.size ()
      && code.substr (code.size () - suffix.size ()) == suffix)
    code.resize (code.size () - suffix.size ());
  else
    return code;
  if (code == "mult_highpart")
    return e.type.is_signed ? "smul_highpart" : "umul_highpart";
  return e.type.is_signed || code == "absu" ? code : "u" + code;
}

std::string
code_of (const expr &e)
{
  switch (e.kind)
    {
    case op::other:
      return code_of_tree (e);
    case op::convert:
      return e.args[0].type.is_signed ? "sign_extend" : "zero_extend";
    case op::lowpart:
      return "sign_extend"; // Only a CONST_INT is widened here.
    default:
      return std::string (rtl_code (e.kind));
    }
}

bool
is_integral (const value_type &type)
{
  return type.kind == type_kind::integer || type.kind == type_kind::boolean
         || type.kind == type_kind::none;
}

bool
has_width (const expr &e)
{
  return e.type.bits != 0 || e.type.kind == type_kind::boolean;
}

bool
is_condition (op kind)
{
  return (kind >= op::logical_and && kind <= op::only_low)
         || kind == op::is_pow2;
}

// Arithmetic on constants is total.  Division and shifts are as SMT-LIB defines
// them, and so as they are in RESULT; nothing is assumed of the other operators
// outside their domain.
term
folded_value (const expr &e, const operation &result,
              const std::vector<term> &operands)
{
  bool is_division = e.kind >= op::sdiv && e.kind <= op::umod;
  bool is_plain_shift = e.kind >= op::shl && e.kind <= op::ashr
                        && width_of (operands[1]) <= width_of (operands[0]);
  if (result.in_domain.is_true () || is_division || is_plain_shift)
    return result.value;
  return z3::ite (result.in_domain, result.value,
                  unknown_function ("folded " + code_of (e),
                                    width_of (result.value), operands));
}

} // namespace

unsigned
model_width (const value_type &type)
{
  if (type.kind == type_kind::boolean)
    return 1;
  if (type.kind == type_kind::flags)
    return 32;
  return type.bits ? type.bits : 128;
}

term
unknown_function (const std::string &name, unsigned width,
                  const std::vector<term> &arguments)
{
  z3::context &z3 = arguments.front ().ctx ();
  z3::sort_vector sorts (z3);
  z3::expr_vector values (z3);
  for (const term &argument : arguments)
    {
      sorts.push_back (argument.get_sort ());
      values.push_back (argument);
    }
  return z3.function (name.c_str (), sorts, z3.bv_sort (width)) (values);
}

term
arbitrary_value (z3::context &z3, unsigned width)
{
  return z3::to_expr (z3,
                      Z3_mk_fresh_const (z3, "arbitrary", z3.bv_sort (width)));
}

term
opposite (const term &a)
{
  return a.is_true () || a.is_false () ? a.ctx ().bool_val (a.is_false ()) : !a;
}

term
both (const term &a, const term &b)
{
  return a.is_true () || b.is_false ()   ? b
         : b.is_true () || a.is_false () ? a
                                         : term (a && b);
}

term
either (const term &a, const term &b)
{
  return a.is_false () || b.is_true ()   ? b
         : b.is_false () || a.is_true () ? a
                                         : term (a || b);
}

evaluator::evaluator (z3::context &z3, const instance &rule)
    : m_z3 (z3), m_rule (rule), m_names (rule.operand_names ()),
      m_facts (z3.bool_val (true))
{
}

term
evaluator::unknown (const expr &e)
{
  return m_z3.bv_const (text (e).c_str (), model_width (e.type));
}

term
evaluator::unknown_truth (const expr &e)
{
  std::string name = text (e) + "?" + e.value.get_str ();
  return m_z3.bool_const (name.c_str ());
}

term
evaluator::value_in (const expr &e, unsigned width)
{
  return has_width (e) ? value (e) : resize (value (e), width, true);
}

std::vector<term>
evaluator::operand_values (const expr &e)
{
  // A number without a mode takes the width of what it is combined with.
  unsigned width = model_width (e.type);
  if (is_comparison (e.kind))
    width = model_width (e.args[has_width (e.args[0]) ? 0 : 1].type);
  std::vector<term> operands;
  for (const expr &argument : e.args)
    {
      bool follows
          = is_comparison (e.kind) || e.kind == op::if_then_else
            || (e.args.size () == 2 && (e.kind < op::shl || e.kind > op::rotr))
            || (e.args.size () == 2 && &argument == &e.args[0]);
      operands.push_back (follows ? value_in (argument, width)
                                  : value (argument));
    }
  return operands;
}

operation
evaluator::operate (const expr &e, const std::vector<term> &operands) const
{
  std::string code = code_of (e);
  if (e.kind != op::if_then_else)
    for (const expr &argument : e.args)
      if (!is_integral (argument.type) || !is_integral (e.type))
        throw cannot_model{
          "'" + code + "' in mode "
          + (is_integral (e.type) ? argument.type : e.type).name
        };
  if (auto result = apply_operator (code, model_width (e.type), operands))
    return *result;
  throw cannot_model{ "'" + (code.empty () ? text (e) : code) + "'" };
}

// The compiler's analyses are right, but may know less than is true.
term
evaluator::analysis_result (const expr &e)
{
  term result = unknown (e);
  const value_type &type = e.args[0].type;
  term exact = analysed_value (e.args[0]);
  term subject = resize (exact, width_of (result), type.is_signed);
  if (e.kind == op::known_zero)
    assume ((subject & result) == 0);
  else if (e.kind == op::known_one)
    {
      assume ((~subject & result) == 0);
      // This follows, but Z3 would find it only bit by bit.
      expr zeros = e;
      zeros.kind = op::known_zero;
      assume (z3::implies ((value (zeros) | result) == -1, result == subject));
    }
  else if (e.kind == op::sign_copies)
    {
      term rest
          = int (width_of (exact)) - resize (result, width_of (exact), false);
      term top = z3::ashr (exact, rest);
      assume (result != 0 && z3::ule (result, int (width_of (exact)))
              && (top == 0 || top == -1));
    }
  else if (e.kind == op::range_min)
    assume (type.is_signed ? result <= subject : z3::ule (result, subject));
  else
    assume (type.is_signed ? result >= subject : z3::uge (result, subject));
  return result;
}

term
evaluator::chosen_value (const expr &e)
{
  std::string name = "operator " + m_names[*e.chooser] + "." + e.type.name;
  for (const expr &argument : e.args)
    name += " " + argument.type.name;
  return unknown_function (name, model_width (e.type), operand_values (e));
}

term
evaluator::value (const expr &e)
{
  if (auto special = special_value (e))
    return *special;
  unsigned width = model_width (e.type);
  switch (e.kind)
    {
    case op::literal:
      return m_z3.bv_val (e.value.get_str ().c_str (), width);
    case op::operand:
    case op::cxx:
    case op::symbol:
    case op::uses:
      return unknown (e);
    case op::known_zero:
    case op::known_one:
    case op::sign_copies:
    case op::range_min:
    case op::range_max:
      return analysis_result (e);
    case op::log2:
      {
        term number = value (e.args[0]);
        return int (width_of (number) - 1)
               - apply_operator ("clz", width, { number })->value;
      }
    case op::chosen:
      return chosen_value (e);
    default:
      break;
    }
  if (is_comparison (e.kind) || is_condition (e.kind))
    return from_truth (truth (e), width);

  if (e.kind == op::other && e.args.empty ())
    throw cannot_model{ "'" + e.text + "'" };
  std::vector<term> operands = operand_values (e);
  operation result = operate (e, operands);
  return e.is_constant ? folded_value (e, result, operands)
                       : run_time_value (e, result, operands);
}

term
evaluator::never_wraps (const expr &e)
{
  term result = m_z3.bool_val (true);
  bool can_wrap = e.kind == op::add || e.kind == op::sub || e.kind == op::mul
                  || e.kind == op::neg || e.kind == op::shl;
  if (can_wrap || (e.kind == op::convert && !e.is_constant))
    for (const expr &argument : e.args)
      result = both (result, never_wraps (argument));
  if (!can_wrap)
    return result;
  operation step = operate (e, operand_values (e));
  return both (result, !(e.type.is_signed ? step.signed_overflow
                                          : step.unsigned_overflow));
}

std::optional<term>
evaluator::logical_truth (const expr &e)
{
  if (e.kind == op::logical_not)
    return opposite (truth (e.args[0]));
  if (e.kind != op::logical_and && e.kind != op::logical_or)
    return std::nullopt;
  term result = m_z3.bool_val (e.kind == op::logical_and);
  for (const expr &argument : e.args)
    result = (e.kind == op::logical_and ? both : either) (result,
                                                          truth (argument));
  return result;
}

term
evaluator::truth (const expr &e)
{
  if (auto special = special_truth (e))
    return *special;
  if (auto logical = logical_truth (e))
    return *logical;
  if (is_comparison (e.kind))
    {
      std::vector<term> operands = operand_values (e);
      term result = operate (e, operands).value != 0;
      return operands[0].is_numeral () && operands[1].is_numeral ()
                 ? result.simplify ()
                 : result;
    }
  switch (e.kind)
    {
    case op::is_pow2:
      {
        term number = value (e.args[0]);
        return number != 0 && (number & (number - 1)) == 0;
      }
    case op::no_wrap:
      return both (unknown_truth (e), never_wraps (e.args[0]));
    case op::same:
      {
        term a = value (e.args[0]), b = value_in (e.args[1], width_of (a));
        return width_of (a) == width_of (b) ? unknown_truth (e) && a == b
                                            : unknown_truth (e);
      }
    default:
      return is_condition (e.kind) ? unknown_truth (e) : value (e) != 0;
    }
}

term
evaluator::conditions ()
{
  term result = m_z3.bool_val (true);
  auto add = [&] (const expr &condition) {
    try
      {
        result = both (result, truth (condition));
      }
    catch (const cannot_model &)
      {
        result = both (result, unknown_truth (condition));
      }
  };
  for (const expr &condition : m_rule.conditions)
    add (condition);
  for (const side_condition &condition : m_rule.derived)
    add (condition.test);
  return result;
}

void
evaluator::check_assertions (std::vector<fault> &faults)
{
  for (const expr &assertion : m_rule.assertions)
    faults.push_back ({ !truth (assertion),
                        "the assertion '" + text (assertion) + "' fails",
                        {} });
}

} // namespace peepx::prove
