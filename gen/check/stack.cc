#include "check/stack.h"

#include "check/effects.h"
#include "check/operators.h"
#include "check/scope.h"
#include "check/views.h"

namespace peepx
{
namespace
{

// Whether E adds to REG or takes from it, as is done to a stack pointer.
bool
adjusts (const expr &e, const expr &reg)
{
  if (is_auto_increment (e.kind))
    return equal (e.args[0], reg);
  return e.kind == op::set && equal (e.args[0], reg)
         && (e.args[1].kind == op::add || e.args[1].kind == op::sub)
         && equal (e.args[1].args[0], reg);
}

// How many accesses to memory come before SIDE first sets REG, and how many
// after.  One that steps REG is neither.
std::pair<unsigned, unsigned>
accesses_around (const rule_effects &effects, const sequence_effects &side,
                 std::size_t reg)
{
  const auto set = std::find_if (
      side.accesses.begin (), side.accesses.end (),
      [&] (const access &a) { return a.place == reg && a.writes (); });
  std::pair<unsigned, unsigned> counts;
  for (const access &each : side.accesses)
    if (effects.places[each.place].may_be_memory && each.place != reg
        && (each.step != set->step || set->kind != access_kind::increment))
      ++(each.step <= set->step ? counts.first : counts.second);
  return counts;
}

// Whether SIDE sets REG, other than by stepping an address, and later sets it
// again.
bool
sets_twice (const sequence_effects &side, std::size_t reg)
{
  const access *last = side.last_write (reg);
  return std::any_of (
      side.accesses.begin (), side.accesses.end (), [&] (const access &a) {
        return a.place == reg && a.writes () && a.kind != access_kind::increment
               && a.step < last->step;
      });
}

class stack_guard
{
public:
  stack_guard (const instance &rule, const target_facts &target,
               condition_list &conditions)
      : m_rule (rule), m_target (target), m_conditions (conditions)
  {
  }

  void run ()
  {
    protect_from_interrupts ();
    if (m_target.may_have (fact::push_rounding, "1"))
      protect_from_rounding ();
  }

private:
  // Whether REG may be live after the match, as another operand that is set
  // later.
  bool may_be_overwritten (const expr &reg) const
  {
    return std::any_of (m_rule.derived.begin (), m_rule.derived.end (),
                        [&] (const side_condition &c) {
                          return c.test.kind == op::logical_or
                                 && c.test.args[0].kind == op::dead
                                 && equal (c.test.args[0].args[0], reg);
                        });
  }

  bool is_adjusted (const expr &reg) const
  {
    return !nodes_of (m_rule.match, [&] (const expr &e) {
              return adjusts (e, reg);
            }).empty ();
  }

  // Whether the match adjusts REG, and an access moves past that.
  bool is_passed_by_access (const rule_effects &effects, std::size_t reg) const
  {
    if (!is_adjusted (effects.places[reg].name))
      return false;
    const auto old = accesses_around (effects, effects.match, reg),
               now = accesses_around (effects, effects.emit, reg);
    return now.first > old.first || now.second > old.second;
  }

  // Requires that REG is not the stack pointer, unless the prover knows whether
  // it is.
  void forbid_stack_pointer (const expr &reg, const char *reason)
  {
    if (reg.kind == op::operand)
      return m_conditions.require (
          "!REG_P ($) || REGNO ($) != STACK_POINTER_REGNUM", reg, reason);
    const hard_register &named = *find_register (m_target, reg.text);
    if (!(named.number && m_target.stack_pointer)
        && !may_be_stack_pointer (named, m_target))
      m_conditions.require (named.spelling + " != STACK_POINTER_REGNUM", reg,
                            reason);
  }

  void protect_from_interrupts ()
  {
    const rule_effects effects = effects_of (m_rule);
    for (std::size_t i = 0; i < effects.places.size (); ++i)
      {
        const place &each = effects.places[i];
        const expr &reg = each.name;
        if (!each.may_be_register || !each.is_matched
            || !effects.emit.last_write (i))
          continue;
        if (is_passed_by_access (effects, i))
          forbid_stack_pointer (
              reg, " changes on the other side of an access to memory");
        else if (is_integer (reg.type)
                 && (!m_rule.is_verbatim || is_adjusted (reg))
                 && (sets_twice (effects.emit, i) || may_be_overwritten (reg)))
          forbid_stack_pointer (reg, " holds an intermediate value");
      }
  }

  // A step of one byte that only one side has would differ if it were rounded.
  void protect_from_rounding ()
  {
    const auto steps_a_byte = [] (const expr &e) {
      return e.kind == op::mem && e.type.bits == 8
             && is_auto_increment (e.args[0].kind)
             && e.args[0].args.size () == 1;
    };
    for (const auto &[side, other] :
         { std::pair (&m_rule.match, &m_rule.emit),
           std::pair (&m_rule.emit, &m_rule.match) })
      for (const expr *mem : nodes_of (*side, steps_a_byte))
        if (nodes_of (*other, [&] (const expr &e) {
              return equal (e, *mem);
            }).empty ())
          forbid_stack_pointer (strip_views (mem->args[0].args[0]),
                                " is stepped by one byte");
  }

  const instance &m_rule;
  const target_facts &m_target;
  condition_list &m_conditions;
};

} // namespace

void
protect_stack (const instance &rule, const target_facts &target,
               condition_list &conditions)
{
  stack_guard (rule, target, conditions).run ();
}

} // namespace peepx
