/* Invariant hoisting: values that do not change while the region runs, although
   it computes them. v.size (), this->cols, the fields of a Fortran descriptor
   and n / 4 all become parameters in this way.

     for (i = 0; i < n; i++)               if (n > 0)
       for (j = 0; j < m->cols; j++)         p0 = m->cols;

   Nothing is moved here.  A plan goes into preconditions::hoists, and the check
   computes a copy.  Two things must then be shown: that the copy cannot trap
   where the source would not, and that the region does not overwrite what was
   loaded.  The second is left to arrays/conflicts.cc.  */

#pragma once

#include "loops/extract/evolution/addresses.h"

namespace peepx::loops::modelling
{

/* A load that a parameter or pointer depends on.  */
struct hoisted_load
{
  gassign *statement;
  polynomial address;
  /* Stores to ADDRESS that the model has allowed for.  */
  std::set<const gimple *> known_stores = {};
};

/* A store of the region that may change what a hoisted load reads.  */
struct possible_overwrite
{
  gimple *store;
  gimple *load;
};

class invariant_analysis : analysis
{
public:
  invariant_analysis (context &shared, address_analysis &addresses)
      : analysis (shared), m_addresses (addresses)
  {
  }

  /* A value that equals VALUE and is or can be computed before the region; null
     if VALUE varies.  Equal values have the same representative.  */
  tree representative (tree value);
  /* What LOAD reads when the region begins, although STORES go on to change it.
     From then on the result of LOAD does not count as invariant.  */
  std::optional<polynomial>
  first_value (gassign *load, const std::set<const gimple *> &stores);
  /* Says that a loop bound may rest on such a first value.  */
  void note_bound_on_first_value () { m_bounds_use_first_values = true; }

  const std::vector<hoisted_load> &hoisted_loads () const { return m_loads; }
  /* Completes the plans, once no more will be hoisted.  Makes sure that no
     hoisted statement traps because one of OVERWRITES has not happened yet.  */
  bool secure_hoists (const std::vector<possible_overwrite> &overwrites);

private:
  tree find_equivalent (gassign *stmt,
                        const std::optional<polynomial> &address);
  tree find_same_object_load (gassign *load) const;
  bool plan_hoist (gassign *stmt);

  address_analysis &m_addresses;
  /* Names, in the order they were hoisted, and so each after its operands.  */
  std::vector<tree> m_hoisted;
  std::vector<hoisted_load> m_loads;
  /* The results of the loads that are hoisted for their first value alone.  */
  std::set<tree> m_first_values;
  bool m_bounds_use_first_values = false;
};

} // namespace peepx::loops::modelling
