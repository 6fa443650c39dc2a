#include "prove/binding.h"

#include <regex>

namespace peepx::prove
{

namespace
{

shape
shape_of (const std::vector<instruction> &insns)
{
  shape result (insns.size ());
  for (std::size_t i = 0; i < insns.size (); ++i)
    {
      result[i].kind = op::other;
      result[i].text = "insn";
      result[i].args = insns[i].parts;
    }
  return result;
}

bool
have_one_head (const expr &a, const expr &b)
{
  return a.kind == b.kind && a.kind != op::chosen && a.type == b.type
         && a.text == b.text && a.value == b.value
         && a.args.size () == b.args.size ();
}

} // namespace

shape
match_shape (const instance &rule)
{
  return rule.match.empty () ? shape{ rule.pattern } : shape_of (rule.match);
}

shape
emit_shape (const instance &rule)
{
  return rule.match.empty () ? shape{ rule.replacement } : shape_of (rule.emit);
}

expr
make_condition (op kind, std::vector<expr> arguments)
{
  expr result;
  result.kind = kind;
  result.type.kind = type_kind::boolean;
  result.args = std::move (arguments);
  return result;
}

binding::binding (const instance &general, const instance &specific)
    : m_general (general), m_specific (specific),
      m_values (general.operands.size ())
{
}

bool
binding::accepts (const operand &wanted, const expr &subject) const
{
  const operand *given = subject.kind == op::operand
                             ? &m_specific.operands[*subject.operand]
                             : nullptr;
  if (wanted.type != subject.type)
    return false;
  if (given && given->kind == wanted.kind
      && given->predicate == wanted.predicate)
    return true;
  auto asks_only = [&] (const char *predicate) {
    return wanted.predicate.empty () || wanted.predicate == predicate;
  };
  switch (wanted.kind)
    {
    case operand_kind::value:
      return true;
    case operand_kind::constant:
      return asks_only ("const_int_operand") && subject.is_constant;
    case operand_kind::reg:
      return asks_only ("register_operand")
             && (given ? given->kind == operand_kind::reg
                             || given->kind == operand_kind::scratch
                       : subject.kind == op::hard_reg);
    case operand_kind::mem:
      return asks_only ("memory_operand")
             && (given ? given->kind == operand_kind::mem
                       : subject.kind == op::mem);
    default:
      return false;
    }
}

bool
binding::require_equal (const expr &a, const expr &b)
{
  if (a.kind == op::literal && b.kind == op::literal)
    return a.value == b.value;
  if (a.type != b.type)
    return false;
  m_requirements.push_back (make_condition (op::eq, { a, b }));
  return true;
}

bool
binding::equate (const expr &a, const expr &b)
{
  if (a.is_constant && b.is_constant)
    return require_equal (a, b);
  if (!have_one_head (a, b)
      || (a.kind == op::operand && a.operand != b.operand))
    return false;
  for (std::size_t i = 0; i < a.args.size (); ++i)
    if (!equate (a.args[i], b.args[i]))
      return false;
  return true;
}

bool
binding::match (const expr &pattern, const expr &subject)
{
  if (pattern.kind == op::operand)
    {
      std::optional<expr> &value = m_values[*pattern.operand];
      if (value)
        return equate (*value, subject);
      value = subject;
      return accepts (m_general.operands[*pattern.operand], subject);
    }
  if (pattern.is_constant || subject.is_constant)
    return pattern.kind == op::literal && subject.is_constant
           && require_equal (pattern, subject);
  if (!have_one_head (pattern, subject))
    return false;
  for (std::size_t i = 0; i < pattern.args.size (); ++i)
    if (!match (pattern.args[i], subject.args[i]))
      return false;
  return true;
}

bool
binding::match_scratches ()
{
  std::size_t next = 0;
  for (std::size_t i = 0; i < m_values.size (); ++i)
    {
      const operand &wanted = m_general.operands[i];
      if (wanted.kind != operand_kind::scratch || m_values[i])
        continue;
      auto serves = [&] (const operand &given) {
        return given.kind == wanted.kind && given.type == wanted.type
               && given.constraint == wanted.constraint
               && given.free_from <= wanted.free_from
               && given.free_to >= wanted.free_to;
      };
      while (next < m_specific.operands.size ()
             && !serves (m_specific.operands[next]))
        ++next;
      if (next == m_specific.operands.size ())
        return false;
      expr &value = m_values[i].emplace ();
      value.kind = op::operand;
      value.type = wanted.type;
      value.operand = next++;
    }
  return true;
}

std::optional<std::string>
binding::substitute_cxx (const std::string &text) const
{
  static const std::regex mention (R"(operands\[(\d{1,6})\])");
  std::string result;
  auto rest = text.begin ();
  for (std::smatch found; std::regex_search (rest, text.end (), found, mention);
       rest = found[0].second)
    {
      std::size_t index = std::stoul (found[1]);
      if (index >= m_values.size () || !m_values[index]
          || !m_values[index]->operand)
        return std::nullopt;
      result += found.prefix ().str () + "operands["
                + std::to_string (*m_values[index]->operand) + "]";
    }
  return result.append (rest, text.end ());
}

std::optional<expr>
binding::substitute (const expr &e) const
{
  if (e.kind == op::operand)
    return m_values[*e.operand];
  std::optional<std::string> text
      = e.kind == op::cxx ? substitute_cxx (e.text) : e.text;
  if (e.kind == op::chosen || !text)
    return std::nullopt;
  expr result = e;
  result.text = *text;
  result.operand = result.chooser = std::nullopt;
  for (expr &argument : result.args)
    if (auto replaced = substitute (argument))
      argument = *replaced;
    else
      return std::nullopt;
  return result;
}

} // namespace peepx::prove
