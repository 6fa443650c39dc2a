#include "prove/solver.h"

#include <algorithm>
#include <utility>

namespace peepx::prove
{

namespace
{

// In the units of Z3's "rlimit", which count the steps of its search.
constexpr unsigned glance = 200'000, quick_budget = 2'000'000,
                   long_proof = 5'000'000, whole_budget = 40'000'000;

constexpr std::size_t most_cases = 128;

z3::tactic
bit_vector_tactic (z3::context &z3)
{
  // With products multiplied out, most identities of arithmetic need no search.
  z3::params expand (z3);
  expand.set ("som", true);
  z3::tactic simplify = z3::with (z3::tactic (z3, "simplify"), expand);
  auto then = [&] (const char *name) { return z3::tactic (z3, name); };
  return simplify & then ("propagate-values") & then ("solve-eqs") & simplify
         & then ("ackermannize_bv") & then ("simplify") & then ("bit-blast")
         & then ("sat");
}

// The work done so far in the context of ENGINE.
std::uint64_t
work_done (const z3::solver &engine)
{
  z3::stats all = engine.statistics ();
  for (unsigned i = 0; i < all.size (); ++i)
    if (all.key (i) == "rlimit count")
      return all.is_uint (i) ? all.uint_value (i) : all.double_value (i);
  return 0;
}

bool
is_literal (const term &formula)
{
  return formula.is_not () ? is_literal (formula.arg (0))
                           : formula.num_args () == 0;
}

} // namespace

solver::solver (z3::context &z3, std::function<void ()> takes_long)
    : m_tactic (bit_vector_tactic (z3)), m_takes_long (std::move (takes_long))
{
}

answer
solver::search (const term &formula, unsigned allowance)
{
  if (m_spent >= whole_budget)
    return { z3::unknown, std::nullopt };
  z3::solver engine = m_tactic.mk_solver ();
  engine.set ("rlimit", std::min (allowance, whole_budget - m_spent));
  engine.add (formula);
  std::uint64_t before = work_done (engine);
  z3::check_result result = engine.check ();
  m_spent += work_done (engine) - before;
  if (m_spent >= long_proof && m_takes_long)
    std::exchange (m_takes_long, nullptr) ();
  if (result == z3::sat)
    return { result, engine.get_model () };
  return { result, std::nullopt };
}

// Every value of FACTOR within its bounds; nothing if there are many.
std::optional<std::vector<term>>
solver::values_of (const bounded_variable &factor)
{
  std::vector<term> values;
  term rest = factor.bounds;
  while (values.size () <= most_cases)
    {
      const answer found = search (rest, glance);
      if (!found.example)
        return found.result == z3::unsat ? std::optional (values)
                                         : std::nullopt;
      values.push_back (found.example->eval (factor.variable, true));
      rest = rest && factor.variable != values.back ();
    }
  return std::nullopt;
}

// A product is easy once one factor is known, so try each value of a factor
// that has few.
bool
solver::refutes (const term &formula)
{
  const std::vector<bounded_variable> factors = bounded_factors (formula);
  if (!factors.empty ())
    if (z3::check_result result = search (formula, glance).result;
        result != z3::unknown)
      return result == z3::unsat;
  for (const bounded_variable &factor : factors)
    if (const auto values = values_of (factor))
      return std::all_of (
          values->begin (), values->end (), [&] (const term &v) {
            return search (formula && factor.variable == v, quick_budget).result
                   == z3::unsat;
          });
  return search (formula, quick_budget).result == z3::unsat;
}

bool
solver::has_false_part (const term &fault, const term &given, bool forget)
{
  for (const term &part : independent_parts (fault, given))
    {
      if (part.is_false ())
        return true;
      if (is_literal (part))
        continue;
      term general = generalize (part, forget);
      auto [known, is_new]
          = m_tried.try_emplace (general.id (), general, false);
      bool &is_false = known->second.second;
      if (is_new)
        is_false = general.simplify ().is_false () || refutes (general);
      if (is_false)
        return true;
    }
  return false;
}

bool
solver::is_plainly_false (const term &fault, const term &given)
{
  if (fault.simplify ().is_false ())
    return true;
  if (has_false_part (probe_differences (peel_differences (fault)), given,
                      true))
    return true;
  term probed = probe_differences (fault);
  return has_false_part (probed, given, true)
         || has_false_part (probed && given, given.ctx ().bool_val (true),
                            false);
}

answer
solver::glance_at (const term &formula)
{
  return search (probe_differences (formula), quick_budget);
}

answer
solver::find_example (const term &formula)
{
  // The second search starts afresh, but only after the user has been told to
  // wait.
  term probed = probe_differences (formula);
  answer found = search (probed, long_proof);
  return found.result == z3::unknown ? search (probed, whole_budget) : found;
}

} // namespace peepx::prove
