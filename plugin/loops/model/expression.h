/* From SSA form to the expression graph of one statement.  */

#pragma once

#include "loops/model/statements.h"

namespace peepx::loops::modelling
{

class expression_builder
{
public:
  expression_builder (statement_drafter &drafter, draft &result)
      : m_drafter (drafter), m_nest (drafter.nest), m_result (result),
        m_site (result.where)
  {
  }

  /* Gives the draft, whose site and write are set, its guard and PART of VALUE
     as its value.  IS_KEEPING says that it is what keeps VALUE for others.  */
  bool build (tree value, unsigned part, bool is_keeping);

private:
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
  unsigned masked (tree value, gimple *user);
  unsigned compared (tree value, gimple *user);
  static bool can_wrap_instead (tree_code code);
  bool is_speculated (gimple *stmt) const;
  bool is_safe_to_speculate (gimple *stmt) const;

  statement_drafter &m_drafter;
  analysis &m_nest;
  draft &m_result;
  const site m_site;
  /* The guard is evaluated where it does not hold, too.  */
  bool m_is_in_guard = false;
  bool m_has_failed = false;
  std::map<std::pair<unsigned, unsigned>, unsigned> m_known;
  std::map<const gcond *, unsigned> m_tests;
};

} // namespace peepx::loops::modelling
