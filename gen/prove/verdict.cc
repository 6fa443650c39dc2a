#include "prove/verdict.h"

#include "prove/evaluator.h"
#include "prove/laws.h"
#include "prove/solver.h"

#include <algorithm>
#include <utility>

namespace peepx::prove
{

namespace
{

const std::string out_of_budget = "Z3 used up its budget";

// Returns whether the claims could be made in smaller pieces.
bool
for_each_claim (z3::context &z3, const instance &rule,
                const target_facts &target, arrangements how,
                const claim_sink &sink)
{
  if (!target.is_gimple ())
    return claim_rtl (z3, rule, target, how, sink);
  claim_gimple (z3, rule, sink);
  return false;
}

// Small numbers in decimal, and others in hexadecimal too or only.
std::string
format_value (const z3::model &example, const term &value)
{
  mpz_class number (
      Z3_get_numeral_string (value.ctx (), example.eval (value, true)));
  mpz_class below_zero = (mpz_class (1) << width_of (value)) - number;
  if (number < 128)
    return number.get_str ();
  std::string text = "0x" + number.get_str (16);
  return below_zero <= 128 ? text + " (-" + below_zero.get_str () + ")" : text;
}

void
describe (const z3::model &example, const std::vector<detail> &details,
          std::vector<std::string> &lines)
{
  for (const detail &line : details)
    if (!line.when || holds (example, *line.when))
      lines.push_back (line.value ? line.text + " "
                                        + format_value (example, *line.value)
                                  : line.text);
}

verdict
refutation (const claim &wrong, const z3::model &example)
{
  auto found = std::find_if (
      wrong.faults.begin (), wrong.faults.end (),
      [&] (const fault &f) { return holds (example, f.occurs); });
  if (found == wrong.faults.end ())
    return { finding::unmodelled,
             "Z3 gave an example that shows no fault",
             {} };
  if (!wrong.unknown_operation.empty ())
    return { finding::unmodelled,
             wrong.unknown_operation + " is an unknown function here, and "
                 + found->message,
             {} };
  verdict result{ finding::wrong, found->message, {} };
  describe (example, wrong.givens, result.counterexample);
  describe (example, found->details, result.counterexample);
  return result;
}

// An example of FORMULA with as few of ODDITIES as are easily left out.
z3::model
plainest (solver &engine, term formula, const std::vector<term> &oddities,
          z3::model example)
{
  for (const term &oddity : oddities)
    if (!holds (example, oddity))
      formula = formula && !oddity;
  for (const term &oddity : oddities)
    {
      if (holds (example, oddity))
        if (const answer plainer = engine.glance_at (formula && !oddity);
            plainer.example)
          example = *plainer.example;
      if (!holds (example, oddity))
        formula = formula && !oddity;
    }
  return example;
}

// Nothing if the claim is true.
std::optional<verdict>
refute (solver &engine, const claim &one)
{
  for (const fault &f : one.faults)
    {
      if (engine.is_plainly_false (f.occurs, one.applies))
        continue;
      answer found = engine.find_example (one.applies && f.occurs);
      if (found.result == z3::unknown)
        return verdict{ finding::unmodelled, out_of_budget, {} };
      if (found.result == z3::unsat)
        continue;
      return refutation (one, plainest (engine, one.applies && f.occurs,
                                        one.oddities, *found.example));
    }
  return std::nullopt;
}

} // namespace

verdict
judge::decide (const instance &rule, const std::function<void ()> &takes_long)
{
  if (rule.unmodelled)
    return { finding::unmodelled, *rule.unmodelled, {} };
  try
    {
      bool has_warned = false;
      std::optional<verdict> failure;
      for (const arrangements how :
           { arrangements::together, arrangements::one_by_one })
        {
          solver engine (m_z3, [&] {
            if (!std::exchange (has_warned, true))
              takes_long ();
          });
          const bool can_split = for_each_claim (
              m_z3, rule, m_target, how, [&] (const claim &one) {
                failure = refute (engine, one);
                return !failure;
              });
          if (!can_split || !failure || failure->reason != out_of_budget)
            break;
        }
      return failure.value_or (verdict{});
    }
  catch (const cannot_model &limit)
    {
      return { finding::unmodelled, limit.what + " has no model", {} };
    }
  catch (const z3::exception &error)
    {
      return { finding::unmodelled,
               std::string ("Z3 says: ") + error.msg (),
               {} };
    }
}

std::optional<bool>
judge::can_apply (const instance &rule)
{
  if (rule.unmodelled)
    return std::nullopt;
  try
    {
      solver engine (m_z3, [] {});
      z3::check_result result = z3::unsat;
      for_each_claim (m_z3, rule, m_target, arrangements::together,
                      [&] (const claim &one) {
                        // Even an example of a wide product can take long to
                        // find.
                        result = parts_of (one.applies, is_hard).empty ()
                                     ? engine.find_example (one.applies).result
                                     : engine.glance_at (one.applies).result;
                        return result == z3::unsat;
                      });
      return result == z3::unknown ? std::nullopt
                                   : std::optional (result == z3::sat);
    }
  catch (const cannot_model &)
    {
      return std::nullopt;
    }
  catch (const z3::exception &)
    {
      return std::nullopt;
    }
}

} // namespace peepx::prove
