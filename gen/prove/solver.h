// Asks Z3 whether a formula can hold, within a budget that does not depend on
// the clock.

#pragma once

#include "prove/shortcuts.h"

#include <functional>
#include <optional>
#include <unordered_map>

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
  bool is_plainly_false (const term &fault, const term &given);

  answer find_example (const term &formula);

  // The same, but it gives up soon.
  answer glance_at (const term &formula);

private:
  answer search (const term &formula, unsigned allowance);
  std::optional<std::vector<term>> values_of (const bounded_variable &factor);
  bool refutes (const term &formula);
  bool has_false_part (const term &fault, const term &given, bool forget);

  z3::tactic m_tactic;
  std::function<void ()> m_takes_long;
  unsigned m_spent = 0;
  // Whether each formula tried was refuted.  Holding the term keeps its id from
  // being reused.
  std::unordered_map<unsigned, std::pair<term, bool>> m_tried;
};

// Whether TERM is true in EXAMPLE.
inline bool
holds (const z3::model &example, const term &term)
{
  return example.eval (term, true).is_true ();
}

} // namespace peepx::prove
