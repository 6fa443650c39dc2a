// The claim of a GIMPLE rule: wherever the pattern is defined, so is the
// replacement, and they are equal.

#include "prove/evaluator.h"

namespace peepx::prove
{

namespace
{

class gimple_evaluator : public evaluator
{
public:
  using evaluator::evaluator;

  // Whether no step that the value of E depends on is undefined.  GCC may have
  // computed the unused arm of a selection in advance, so nothing is assumed of
  // it.
  term is_defined (const expr &e)
  {
    if (!is_computed (e))
      return m_z3.bool_val (true);
    if (e.kind == op::if_then_else)
      return is_defined (e.args[0])
             && z3::ite (truth (e.args[0]), is_defined (e.args[1]),
                         is_defined (e.args[2]));
    term result = step_is_defined (e);
    for (const expr &argument : e.args)
      result = both (result, is_defined (argument));
    return result;
  }

  // Adds a fault for each new statement of E that may be undefined, innermost
  // first.
  void check_new_steps (const expr &e, std::vector<fault> &faults)
  {
    if (!is_computed (e) || e.operand)
      return;
    std::vector<detail> details;
    for (const expr &argument : e.args)
      {
        check_new_steps (argument, faults);
        if (argument.kind != op::literal && argument.kind != op::operand)
          details.push_back ({ text (argument) + " =", value (argument), {} });
      }
    faults.push_back (
        { !step_is_defined (e),
          "'" + text (e) + "' is undefined where the match is defined",
          details });
  }

private:
  static bool is_computed (const expr &e)
  {
    return !e.is_constant && !e.args.empty ();
  }

  term step_is_defined (const expr &e)
  {
    operation step = operate (e, operand_values (e));
    bool may_overflow = e.type.is_signed && e.kind != op::shl;
    return may_overflow ? both (step.in_domain, !step.signed_overflow)
                        : step.in_domain;
  }

  // In the unused arm of a selection a step may be undefined, and GCC's
  // analyses then say nothing of its operands.
  term analysed_value (const expr &e) override
  {
    if (!e.operand || !is_computed (e))
      return value (e);
    const std::string name = "undefined " + text (e);
    return z3::ite (is_defined (e), value (e),
                    m_z3.bv_const (name.c_str (), model_width (e.type)));
  }

  std::optional<term> special_value (const expr &) override
  {
    return std::nullopt;
  }
  std::optional<term> special_truth (const expr &) override
  {
    return std::nullopt;
  }

  term run_time_value (const expr &, const operation &result,
                       const std::vector<term> &) override
  {
    return result.value;
  }
};

std::vector<detail>
inputs (gimple_evaluator &terms, const instance &rule)
{
  std::vector<detail> givens;
  std::vector<bool> seen (rule.operands.size ());
  for_each_node (rule.pattern, [&] (const expr &e) {
    if (e.kind != op::operand || seen[*e.operand])
      return;
    seen[*e.operand] = true;
    givens.push_back ({ terms.text (e) + " =", terms.value (e), {} });
  });
  return givens;
}

} // namespace

void
claim_gimple (z3::context &z3, const instance &rule, const claim_sink &sink)
{
  gimple_evaluator terms (z3, rule);
  term before = terms.value (rule.pattern);
  term after = resize (terms.value (rule.replacement), width_of (before), true);

  std::vector<fault> faults;
  terms.check_new_steps (rule.replacement, faults);
  faults.push_back (
      { !terms.is_defined (rule.replacement),
        "the replacement uses an undefined value that the match ignores",
        {} });
  faults.push_back (
      { before != after,
        "the results differ",
        { { "match gives", before, {} }, { "emit gives", after, {} } } });
  terms.check_assertions (faults);

  term applies = both (terms.is_defined (rule.pattern), terms.conditions ());
  sink ({ both (applies, terms.facts ()), faults, inputs (terms, rule), {} });
}

} // namespace peepx::prove
