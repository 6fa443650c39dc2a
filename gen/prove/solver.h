// Asks Z3 whether a formula can hold, within a budget that does not depend on
// the clock.

#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <z3++.h>

namespace peepx::prove
{

struct answer
{
  // z3::unknown means that the budget ran out.
  z3::check_result result;
  std::optional<z3::model> example;
};

// Serves the questions about one instance of a rule, which share one budget.
class solver
{
public:
  // Calls TAKES_LONG once, when a fixed part of the budget is gone.
  solver (z3::context &z3, std::function<void ()> takes_long);

  // Whether some quick argument shows that FAULT cannot hold along with GIVEN.
  bool is_plainly_false (const z3::expr &fault, const z3::expr &given);

  answer find_example (const z3::expr &formula);

private:
  answer search (const z3::expr &formula, unsigned allowance);
  bool has_false_part (const z3::expr &fault, const z3::expr &given,
                       bool forget);

  z3::tactic m_tactic;
  std::function<void ()> m_takes_long;
  unsigned m_spent = 0;
  // Whether each formula tried was refuted.  Holding the term keeps its id from
  // being reused.
  std::unordered_map<unsigned, std::pair<z3::expr, bool>> m_tried;
};

// Whether TERM is true in EXAMPLE.
inline bool
holds (const z3::model &example, const z3::expr &term)
{
  return example.eval (term, true).is_true ();
}

} // namespace peepx::prove
