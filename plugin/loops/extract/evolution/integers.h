/* The evolver itself: it looks at how a name is defined, and either does the
   arithmetic or hands the name to the class that knows its kind.  */

#pragma once

#include "loops/extract/evolution/choices.h"
#include "loops/extract/evolution/counters.h"
#include "loops/extract/evolution/invariants.h"

namespace peepx::loops::modelling
{

class integer_analysis final : public evolver, analysis
{
public:
  /* IDIOMS may be filled in later, as they need the members below.  */
  integer_analysis (context &shared, const idiom_list &idioms)
      : analysis (shared), m_idioms (idioms), m_counters (shared, *this),
        m_conditions (shared, *this), m_choices (shared, *this, m_conditions),
        m_addresses (shared, *this, idioms), m_invariants (shared, m_addresses)
  {
  }

  std::optional<evolution> evolve (tree value, loop_p at) override;
  std::optional<evolution> evolve_addend (tree value, gimple *user) override;
  std::optional<evolution> evolve_invariant (tree name) override;
  std::optional<polynomial> exact (tree value, gimple *user) override;

  /* The evolution of NAME, if a bound or subscript has needed it; else
     null.  */
  const evolution *known_evolution (tree name) const;

  condition_analysis &conditions () { return m_conditions; }
  address_analysis &addresses () { return m_addresses; }
  invariant_analysis &invariants () { return m_invariants; }

private:
  std::optional<evolution> evolve_name (tree name);
  std::optional<evolution> evolve_outside (tree name);
  std::optional<evolution> evolve_assignment (gassign *stmt);
  std::optional<evolution> evolve_arithmetic (gassign *stmt);
  std::optional<evolution> evolve_conversion (gassign *stmt);
  std::optional<evolution> evolve_piecewise (gassign *stmt);

  const idiom_list &m_idioms;
  counter_analysis m_counters;
  condition_analysis m_conditions;
  choice_analysis m_choices;
  address_analysis m_addresses;
  invariant_analysis m_invariants;

  /* By SSA version, each as seen from the loop that defines it.  */
  std::map<unsigned, evolution> m_evolutions;
  /* The names on the stack.  Meeting one again means a cycle that is not a
     counter's.  */
  std::set<unsigned> m_in_progress;
  unsigned m_outside_depth = 0;
  /* A name that fails may succeed once more is modelled, so it is tried again
     on each path to it.  This bounds the cost.  */
  long m_failures_left = 100000;
};

} // namespace peepx::loops::modelling
