#include "prove/verdict.h"

#include "prove/evaluator.h"
#include "prove/solver.h"

#include <algorithm>

namespace peepx::prove
{

namespace
{

void
for_each_claim (z3::context &z3, const instance &rule,
                const target_facts &target, const claim_sink &sink)
{
  if (target.is_gimple ())
    claim_gimple (z3, rule, sink);
  else
    claim_rtl (z3, rule, target, sink);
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
  verdict result{ finding::wrong, found->message, {} };
  describe (example, wrong.givens, result.counterexample);
  describe (example, found->details, result.counterexample);
  return result;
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
        return verdict{ finding::unmodelled, "Z3 used up its budget", {} };
      if (found.result == z3::unsat)
        continue;
      if (!holds (*found.example, one.ordinary))
        if (answer plainer
            = engine.find_example (one.applies && f.occurs && one.ordinary);
            plainer.example)
          found = plainer;
      return refutation (one, *found.example);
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
      solver engine (m_z3, takes_long);
      std::optional<verdict> failure;
      for_each_claim (m_z3, rule, m_target, [&] (const claim &one) {
        failure = refute (engine, one);
        return !failure;
      });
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
      for_each_claim (m_z3, rule, m_target, [&] (const claim &one) {
        result = engine.find_example (one.applies).result;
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
