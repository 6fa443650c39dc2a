#include "upstream/md/narrow_results.h"

#include "check/build.h"
#include "check/effects.h"

#include <algorithm>

namespace peepx
{
namespace
{

// The last set of all or a part of REG in INSNS, or null.
const expr *
last_set_of (const std::vector<instruction> &insns, const expr &reg)
{
  const expr *last = nullptr;
  for_each_part (insns, [&] (const expr &part) {
    if (part.kind == op::set
        && equal (part.args[0].kind == op::lowpart ? part.args[0].args[0]
                                                   : part.args[0],
                  reg))
      last = &part;
  });
  return last;
}

// RV64 does these with the instructions that end in `w', which all extend
// their result alike.
bool
extends_its_result (const expr *set, const target_facts &target)
{
  if (!set || target.name != "riscv" || set->args[0].type.bits != 32)
    return false;
  const op kind = set->args[1].kind;
  return (kind >= op::add && kind <= op::neg)
         || (kind >= op::shl && kind <= op::ashr);
}

// Whether TEST lets nothing above the mode of REG be read after the match.
bool
limits_reads_of (const expr &test, const expr &reg, const instance &rule)
{
  // The other arms of a derived test say that it is overwritten.
  const expr &first = test.kind == op::logical_or ? test.args[0] : test;
  if (first.args.empty () || !equal (first.args[0], reg))
    return false;
  return (first.kind == op::dead && first.value == rule.match.size ())
         || (first.kind == op::only_low && first.args[1].kind == op::literal
             && first.args[1].value <= reg.type.bits);
}

bool
is_guarded (const instance &rule, const expr &reg)
{
  return std::any_of (rule.conditions.begin (), rule.conditions.end (),
                      [&] (const expr &test) {
                        return test.kind != op::logical_or
                               && limits_reads_of (test, reg, rule);
                      })
         || std::any_of (rule.derived.begin (), rule.derived.end (),
                         [&] (const side_condition &each) {
                           return limits_reads_of (each.test, reg, rule);
                         });
}

} // namespace

std::set<std::size_t>
narrow_results (const std::vector<instance> &instances,
                const target_facts &target)
{
  std::set<std::size_t> found;
  // These two are known to leave WORD_REGISTER_OPERATIONS at 0.
  if (target.name == "i386" || target.name == "aarch64")
    return found;
  const unsigned word
      = *std::max_element (target.word_bits.begin (), target.word_bits.end ());
  for (const instance &rule : instances)
    {
      if (rule.is_verbatim)
        continue;
      const rule_effects effects = effects_of (rule);
      for (std::size_t i = 0; i < effects.places.size (); ++i)
        {
          const expr &reg = effects.places[i].name;
          const expr *before = last_set_of (rule.match, reg);
          if (reg.kind == op::operand && effects.places[i].may_be_register
              && before && is_integer (before->args[0].type)
              && before->args[0].type.bits < word
              && effects.match.final_values[i] != effects.emit.final_values[i]
              && !is_guarded (rule, reg)
              && !(
                  extends_its_result (before, target)
                  && extends_its_result (last_set_of (rule.emit, reg), target)))
            found.insert (reg.operand.value_or (0));
        }
    }
  return found;
}

} // namespace peepx
