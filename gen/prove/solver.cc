#include "prove/solver.h"

#include "prove/shortcuts.h"

#include <utility>

namespace peepx::prove
{

namespace
{

// In the units of Z3's "rlimit", which count the steps of its search.
constexpr unsigned quick_budget = 2'000'000, long_proof = 5'000'000,
                   whole_budget = 40'000'000;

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
is_literal (const z3::expr &formula)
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
solver::search (const z3::expr &formula, unsigned allowance)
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

bool
solver::has_false_part (const z3::expr &fault, const z3::expr &given,
                        bool forget)
{
  for (const z3::expr &part : independent_parts (fault, given))
    {
      if (part.is_false ())
        return true;
      if (is_literal (part))
        continue;
      z3::expr general = generalize (part, forget);
      auto [known, is_new]
          = m_tried.try_emplace (general.id (), general, false);
      bool &is_false = known->second.second;
      if (is_new)
        is_false = general.simplify ().is_false ()
                   || search (general, quick_budget).result == z3::unsat;
      if (is_false)
        return true;
    }
  return false;
}

bool
solver::is_plainly_false (const z3::expr &fault, const z3::expr &given)
{
  if (has_false_part (probe_differences (peel_differences (fault)), given,
                      true))
    return true;
  z3::expr probed = probe_differences (fault);
  return has_false_part (probed, given, true)
         || has_false_part (probed && given, given.ctx ().bool_val (true),
                            false);
}

answer
solver::find_example (const z3::expr &formula)
{
  // The second search starts afresh, but only after the user has been told to
  // wait.
  z3::expr probed = probe_differences (formula);
  answer found = search (probed, long_proof);
  return found.result == z3::unknown ? search (probed, whole_budget) : found;
}

} // namespace peepx::prove
