// Turns the expressions of a rule into Z3 terms, as far as RTL and GIMPLE agree
// on them.

#pragma once

#include "check/operators.h"
#include "prove/claim.h"
#include "prove/operators.h"

namespace peepx::prove
{

// How many bits a value of TYPE has in a proof.
unsigned model_width (const value_type &type);

// The function NAME, about which nothing is known, applied to ARGUMENTS.
term unknown_function (const std::string &name, unsigned width,
                       const std::vector<term> &arguments);

// A value of which nothing is known, and which is like no other.
term arbitrary_value (z3::context &z3, unsigned width);

// A && B, A || B and !A, without a term for what is plainly true or false.
term both (const term &a, const term &b);
term either (const term &a, const term &b);
term opposite (const term &a);

class evaluator
{
public:
  evaluator (z3::context &z3, const instance &rule);
  virtual ~evaluator () = default;

  term value (const expr &e);
  term truth (const expr &e);

  // The conditions of the rule, written and derived.  One without a model is
  // left out, which can only make a proof harder.
  term conditions ();

  // Adds to FAULTS that an `assert` may be false.
  void check_assertions (std::vector<fault> &faults);

  // What holds of the unknowns that the terms made so far mention.
  const term &facts () const { return m_facts; }

  std::string text (const expr &e) const { return to_text (e, m_names); }

protected:
  // Of an operator that only the back end's predicate knows.
  term chosen_value (const expr &e);

  // The value or the truth of E, if it depends on the intermediate language.
  virtual std::optional<term> special_value (const expr &e) = 0;
  virtual std::optional<term> special_truth (const expr &e) = 0;

  // The value at run time of E, which is RESULT of OPERANDS.
  virtual term run_time_value (const expr &e, const operation &result,
                               const std::vector<term> &operands)
      = 0;

  // The value of E that the compiler's analyses speak of.
  virtual term analysed_value (const expr &e) { return value (e); }

  std::vector<term> operand_values (const expr &e);
  operation operate (const expr &e, const std::vector<term> &operands) const;
  term value_in (const expr &e, unsigned width);

  // Something that the compiler knows and the proof does not, the same wherever
  // E is written.
  term unknown (const expr &e);
  term unknown_truth (const expr &e);

  void assume (const term &fact) { m_facts = both (m_facts, fact); }

  z3::context &m_z3;
  const instance &m_rule;

private:
  std::optional<term> logical_truth (const expr &e);
  term analysis_result (const expr &e);
  term never_wraps (const expr &e);

  std::vector<std::string> m_names;
  term m_facts;
};

} // namespace peepx::prove
