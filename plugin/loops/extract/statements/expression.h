/* From SSA form to the expression graph of one statement.

     _1 = a[i];                  v0 = read a[i]
     _2 = _1 * _1;               v1 = v0 * v0
     if (_1 > 0)                 v2 = v0 > 0
       b[i] = _2;                if v2, store v1

   The walk goes back from the stored value until it reaches loads, counters,
   temporaries and values from before the region.  Complex values are taken by
   parts, 0 for the real and 1 for the imaginary, so that the scheduler sees
   only reals.  Private members return the index of a node.  */

#pragma once

#include "loops/extract/statements/statements.h"

namespace peepx::loops::modelling
{

class expression_builder : analysis
{
public:
  expression_builder (context &shared, statement_drafter &drafter,
                      draft &result)
      : analysis (shared), m_drafter (drafter), m_result (result),
        m_site (result.where)
  {
  }

  /* Gives the draft, whose site and write are set, its guard and PART of VALUE
     as its value.  IS_KEEPING says that it is what keeps VALUE for others.  */
  bool build (tree value, unsigned part, bool is_keeping);
  /* Likewise, with the cell of ALTERNATIVE as the value.  */
  bool build (const memory_reference &alternative);

private:
  void build_guard ();
  unsigned add (draft_node fresh);
  unsigned operation (tree_code code, tree type,
                      std::vector<unsigned> operands);
  unsigned converted (tree type, unsigned operand);
  unsigned invariant (tree value, unsigned part);
  unsigned read (const cell &place, tree type, bool is_guarded = false);
  unsigned unsupported (gimple *stmt);

  unsigned value_of (tree value, unsigned part = 0);
  unsigned whole (tree value);
  unsigned in_scope (tree name, unsigned part);
  unsigned after_loop (tree name, unsigned part, loop_p loop);
  std::optional<unsigned> recompute (tree name, unsigned part);
  std::optional<unsigned> from_phi (gphi *phi, unsigned part);
  unsigned from_counter (const polynomial &value, tree type);
  unsigned from_assignment (gassign *stmt, unsigned part);
  std::optional<unsigned> by_parts (gassign *stmt, unsigned part);
  unsigned from_call (gcall *call, unsigned part);
  unsigned part_of (unsigned complex, unsigned part);

  /* speculation.cc.  */
  unsigned from_guard (const data_guard &guard, const data_guard &given);
  unsigned from_test (gcond *test);
  std::optional<unsigned> from_alternatives (gimple *load);
  unsigned masked (tree value, gimple *user);
  unsigned compared (tree value, gimple *user);
  static bool can_wrap_instead (tree_code code);
  bool is_speculated (gimple *stmt) const;
  bool is_safe_to_speculate (gimple *stmt) const;

  statement_drafter &m_drafter;
  draft &m_result;
  const site m_site;
  /* The guard is evaluated where it does not hold, too.  */
  bool m_is_in_guard = false;
  bool m_has_failed = false;
  std::map<std::pair<unsigned, unsigned>, unsigned> m_known;
  std::map<const gcond *, unsigned> m_tests;
};

} // namespace peepx::loops::modelling
