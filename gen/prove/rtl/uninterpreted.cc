// The part of the executor that deals with operations of unknown meaning:
// unspecs, relocations, and arithmetic on floating and vector values.  Each is
// some function of its operands, so a rule may move it about but not change it.

#include "prove/rtl/executor.h"

#include <algorithm>

namespace peepx::prove
{

namespace
{

bool
is_among (const std::string &code, std::initializer_list<const char *> codes)
{
  return std::find (codes.begin (), codes.end (), code) != codes.end ();
}

template <typename Test>
bool
any_mode (const expr &e, Test test)
{
  return test (e.type)
         || std::any_of (e.args.begin (), e.args.end (),
                         [&] (const expr &arg) { return test (arg.type); });
}

bool
is_floating_or_opaque (const value_type &type)
{
  return type.kind == type_kind::floating || type.kind == type_kind::opaque;
}

// Only the modes of integers and of their vectors end in I.
bool
may_raise_exception (const value_type &type)
{
  return is_floating_or_opaque (type) && type.name.back () != 'I';
}

// Logic on a vector does not care where its elements end.
std::optional<term>
bitwise_result (const expr &e, const std::vector<term> &operands)
{
  if (!is_among (e.text, { "and", "ior", "xor", "not" }) || !e.type.bits
      || any_mode (e, [&] (const value_type &t) { return t != e.type; }))
    return std::nullopt;
  const std::optional<operation> result
      = apply_operator (e.text, e.type.bits, operands);
  return result ? std::optional (result->value) : std::nullopt;
}

// GCC itself exchanges the operands of these, in any mode.
void
order_if_commutative (const expr &e, std::vector<term> &operands)
{
  if (!is_among (e.text, { "plus", "mult", "eq", "ne", "fma" })
      || e.args[0].type != e.args[1].type || e.args[0].type.bits == 0)
    return;
  const term a = operands[0], b = operands[1], is_ordered = z3::ule (a, b);
  operands[0] = z3::ite (is_ordered, a, b);
  operands[1] = z3::ite (is_ordered, b, a);
}

} // namespace

bool
executor::is_uninterpreted (const expr &e) const
{
  const bool computes
      = (e.kind >= op::add && e.kind <= op::compare) || e.kind == op::other;
  if (!computes || e.is_constant || e.text == "subreg")
    return false;
  const auto is_flags
      = [] (const value_type &type) { return type.kind == type_kind::flags; };
  if (e.kind == op::compare)
    return any_mode (e, is_floating_or_opaque) || is_flags (e.args[0].type);
  if (any_mode (e, is_floating_or_opaque) || is_flags (e.type))
    return true;
  if (e.kind != op::other)
    return false;
  std::vector<term> samples;
  for (const expr &arg : e.args)
    samples.push_back (m_z3.bv_const (
        "sample", model_width (arg.type.bits ? arg.type : e.type)));
  return any_mode (e, is_flags)
         || !apply_operator (e.text, model_width (e.type), samples);
}

term
executor::uninterpreted_value (const expr &e)
{
  const std::string code
      = e.kind == op::other ? e.text : std::string (rtl_code (e.kind));
  if (is_among (code,
                { "call", "cond_exec", "scratch", "asm_input", "eh_return" })
      || !rtl_format (code))
    throw cannot_model{ "'" + code + "'" };
  // Tests of a mode that is declared are reversed, which a NaN does not allow.
  if (code == "compare" && m_layout.target.meaning_of (e.type.name))
    throw cannot_model{ "'compare' of " + e.args[0].type.name + " in mode "
                        + e.type.name };
  if (code == "const")
    return value_in (e.args[0], model_width (e.type));

  // A volatile instruction may change how later ones work, as in rounding.
  std::string name = code + "." + e.type.name + " after "
                     + std::to_string (m_barriers.size ());
  std::vector<term> operands;
  for (const expr &arg : e.args)
    if (arg.kind == op::symbol && !arg.is_constant)
      name += " '" + arg.text + "'";
    else
      {
        name += " " + arg.type.name + ",";
        operands.push_back (value (arg));
      }
  if (std::optional<term> exact = bitwise_result (e, operands))
    return *exact;
  order_if_commutative (e, operands);

  if (m_first_unknown.empty ())
    m_first_unknown = "'" + code + "'"
                      + (code.substr (0, 6) == "unspec" || e.type.name.empty ()
                             ? ""
                             : " in mode " + e.type.name);
  if (code == "unspec_volatile" || code == "trap_if")
    {
      m_insn.is_volatile = true;
      m_memory.observe (name, operands, m_z3.bool_val (true));
      operands = { m_memory.history () };
    }
  if (operands.empty ())
    return m_z3.bv_const (name.c_str (), model_width (e.type));
  term result = unknown_function (name, model_width (e.type), operands);
  if (code == "unspec" || code.find ("div") != code.npos
      || code.find ("mod") != code.npos || any_mode (e, may_raise_exception))
    m_risks.push_back ({ result, is_worked_out () });
  return result;
}

} // namespace peepx::prove
