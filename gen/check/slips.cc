#include "check/slips.h"

#include "check/build.h"
#include "check/views.h"

#include <algorithm>

namespace peepx
{
namespace
{

void
warn_of_unused (const syntax::rule &written,
                const std::vector<instance> &instances, diagnostics &report)
{
  for (std::size_t i = 0; i < written.declarations.size (); ++i)
    if (const syntax::declaration &d = written.declarations[i];
        d.kind.text != "prepared"
        && std::all_of (
            instances.begin (), instances.end (), [&] (const instance &each) {
              return each.operands[i].kind == operand_kind::prepared;
            }))
      report.warning (d.name.where, in_quotes (d.name.text) + " is not used");
}

// Such a rule is right, but only where its result is of no use.
void
warn_of_dropped_result (const syntax::rule &written,
                        const std::vector<instance> &instances,
                        diagnostics &report)
{
  for (const instance &each : instances)
    for (const side_condition &condition : each.derived)
      if (condition.drops_result)
        {
          const expr &test = condition.test;
          const expr &dead = test.kind == op::dead ? test : test.args[0];
          const std::string name
              = to_text (dead.args[0], each.operand_names ());
          return report.warning (
              written.name.where,
              "rule " + in_quotes (written.name.text) + " drops the result "
                  + in_quotes (name)
                  + ", so it applies only where that is dead; say 'if dead("
                  + name + ")' if that is meant, or 'keep " + name
                  + "' if it ends as it did");
        }
}

// If they are one, the rule never fires.
void
warn_of_unnumbered_registers (const syntax::rule &written, const instance &rule,
                              diagnostics &report)
{
  for (const side_condition &condition : rule.derived)
    if (condition.test.kind == op::logical_not)
      if (const expr &test = condition.test.args[0];
          test.kind == op::overlap && test.args[0].kind == op::hard_reg
          && test.args[1].kind == op::hard_reg)
        return report.warning (
            written.name.where,
            "rule " + in_quotes (written.name.text) + " would be wrong if "
                + in_quotes (test.args[0].text) + " and "
                + in_quotes (test.args[1].text)
                + " were the same register, so it tests for that; to be sure, "
                  "give their numbers in 'register'");
}

// Whether SUBREG, of a register, may start at the low end of a word.
bool
may_be_a_register (const expr &subreg, const target_facts &target)
{
  const unsigned word = target.word_bits.front () / 8;
  const mpz_class &before = subreg.args[1].value;
  const mpz_class after
      = subreg.args[0].type.bits / 8 - before - subreg.type.bits / 8;
  return after < 0
         || (target.may_have (fact::bytes_big_endian, "0")
             && before % word == 0)
         || (target.may_have (fact::bytes_big_endian, "1")
             && after % word == 0);
}

// Whether E has WANTED outside any lowpart or subreg of it.
bool
has_whole (const expr &e, const expr &wanted)
{
  if (equal (strip_views (e), wanted))
    return equal (e, wanted);
  return std::any_of (e.args.begin (), e.args.end (), [&] (const expr &arg) {
    return has_whole (arg, wanted);
  });
}

// Why no code can have the subreg E once registers are allocated.
std::optional<std::string>
why_no_code_has (const expr &e, const instance &rule,
                 const target_facts &target)
{
  const expr &whole = e.args[0];
  if (whole.kind != op::operand
      || rule.operands[whole.operand.value_or (0)].kind != operand_kind::reg)
    return std::nullopt;
  const std::vector<std::string> names = rule.operand_names ();
  if (!may_be_a_register (e, target))
    return in_quotes (to_text (e, names))
           + " starts within a word, so no register holds it";
  bool is_matched = false;
  for_each_part (rule.match, [&] (const expr &part) {
    is_matched |= has_whole (part, whole);
  });
  if (is_matched)
    return std::nullopt;
  return "the match has only subregs of " + in_quotes (to_text (whole, names))
         + ", which have become registers; name those, and relate them by "
           "'regno'";
}

void
warn_of_lost_subreg (const syntax::rule &written, const instance &rule,
                     const target_facts &target, diagnostics &report)
{
  std::optional<std::string> reason;
  const auto visit = [&] (const expr &part) {
    for_each_node (part, [&] (const expr &e) {
      if (!reason && is_subreg (e))
        reason = why_no_code_has (e, rule, target);
    });
  };
  for_each_part (rule.match, visit);
  for_each_part (rule.emit, visit);
  if (reason)
    report.warning (written.name.where, "rule " + in_quotes (written.name.text)
                                            + " never fires: " + *reason);
}

} // namespace

void
warn_of_likely_slips (const syntax::rule &written,
                      const std::vector<instance> &instances,
                      const target_facts &target, diagnostics &report)
{
  warn_of_unused (written, instances, report);
  warn_of_dropped_result (written, instances, report);
  warn_of_unnumbered_registers (written, instances.front (), report);
  if (!written.verbatim)
    warn_of_lost_subreg (written, instances.front (), target, report);
}

} // namespace peepx
