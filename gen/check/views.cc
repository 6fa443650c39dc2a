#include "check/views.h"

#include "check/scope.h"

#include <algorithm>
#include <map>

namespace peepx
{
namespace
{

// Calls VISIT on each term of the sum E, with its sign.
template <typename Visit>
void
for_each_addend (const expr &e, int sign, Visit &visit)
{
  if (e.kind != op::add && e.kind != op::sub)
    return visit (e, sign);
  for_each_addend (e.args[0], sign, visit);
  for_each_addend (e.args[1], e.kind == op::add ? sign : -sign, visit);
}

} // namespace

bool
may_be_stack_pointer (const hard_register &reg, const target_facts &target)
{
  if (reg.number && target.stack_pointer)
    return reg.number == target.stack_pointer;
  return reg.name == "sp" || reg.spelling == "STACK_POINTER_REGNUM"
         || ("_" + reg.spelling + "_").find ("_SP_") != std::string::npos;
}

register_distances::register_distances (const instance &rule,
                                        const target_facts &target)
    : m_target (target),
      m_widest_word (*std::max_element (target.word_bits.begin (),
                                        target.word_bits.end ()))
{
  for (const expr &condition : rule.conditions)
    if (condition.kind != op::eq)
      continue;
    else if (condition.args[0].text != "BITS_PER_WORD")
      learn (condition);
    else if (const mpz_class &bits = condition.args[1].value;
             bits >= 8 && bits <= 64)
      m_widest_word = bits.get_ui ();
}

register_distances::position
register_distances::position_of (const expr &reg) const
{
  const expr &whole = strip_views (reg);
  position result{ whole.text, 0 };
  if (whole.kind != op::hard_reg)
    result.base = std::to_string (whole.operand.value_or (0));
  else if (const auto number = find_register (m_target, whole.text)->number)
    result = { "", *number };
  // Each entry is in terms of bases that were free when it was made.
  for (const auto &[name, known] : m_known)
    if (name == result.base)
      result = { known.base, result.offset + known.offset };
  return result;
}

void
register_distances::learn (const expr &equation)
{
  std::map<std::string, int> factors;
  mpz_class constant;
  bool is_linear = true;
  const auto add = [&] (const expr &e, int sign) {
    if (e.kind == op::literal)
      constant += sign * signed_value (e);
    else if (e.kind != op::regno)
      is_linear = false;
    else
      {
        const position where = position_of (e.args[0]);
        factors[where.base] += sign;
        constant += sign * where.offset;
      }
  };
  for_each_addend (equation.args[0], 1, add);
  for_each_addend (equation.args[1], -1, add);
  factors.erase ("");
  if (!is_linear || factors.empty () || factors.size () > 2)
    return;
  const auto &[name, sign] = *factors.rbegin ();
  const bool has_two = factors.size () == 2;
  if (std::abs (sign) == 1 && (!has_two || factors.begin ()->second == -sign))
    m_known.push_back (
        { name, { has_two ? factors.begin ()->first : "", -sign * constant } });
}

bool
register_distances::must_overlap (const expr &a, const expr &b) const
{
  const position first = position_of (a), second = position_of (b);
  const mpz_class bits = (second.offset - first.offset) * m_widest_word;
  return first.base == second.base
         && (bits >= 0 ? bits < a.type.bits : -bits < b.type.bits);
}

} // namespace peepx
