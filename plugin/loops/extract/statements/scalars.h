/* Finds the values that the stores of a region need, and gives cells to those
   that PHIs carry.

     s = PHI <0, s'>               T0[i] = 0
     s' = s + a[i][k];             T0[i] = T0[i] + a[i][k]

   Such a PHI is written on each incoming edge and read at the start of its
   block.  That is right whichever PHIs share a cell, so long as they are in
   different blocks; sharing one along the life of a variable turns most of the
   writes into copies of the cell to itself, which vanish.

   Counters need no cell, as they can be computed from the iterators.  Nor do
   PHIs that only select between values by branches on data.  */

#pragma once

#include "loops/extract/arrays/memory.h"

namespace peepx::loops::modelling
{

class scalar_model : analysis
{
public:
  scalar_model (context &shared, integer_analysis &values, memory_model &memory,
                draft_model &model)
      : analysis (shared), m_values (values), m_memory (memory), m_model (model)
  {
  }

  /* Hands the stores and the loads they need to the memory model.  */
  bool find_needs ();
  /* Adds a temporary to the model for each family of PHIs.  */
  void form_temporaries ();

  /* The PHIs that have a cell.  */
  const std::vector<gphi *> &stored_phis () const { return m_stored; }
  const cell &cell_of (const gphi *phi, unsigned part) const;
  /* Names that are used after the region.  */
  const std::vector<tree> &live_outs () const { return m_live_outs; }
  /* Calls that must run for the sake of errno.  */
  const std::vector<gcall *> &errno_calls () const { return m_errno_calls; }

  /* The value of PHI inside its loop, if it is a plain counter.  */
  const polynomial *counter_value (gphi *phi) const;
  bool is_stored (const gimple *stmt) const;
  /* The outermost loop that holds the definition of NAME but not AT.  */
  loop_p loop_left (tree name, loop_p at) const;
  /* The PHI in the header of LOOP that has been given NAME when LOOP ends.  */
  gphi *final_holder (tree name, loop_p loop) const;

private:
  bool add_roots (basic_block bb);
  bool add_live_out (tree name);
  bool follow (tree name, loop_p at);
  void need (tree value, loop_p at);
  gphi *holder (tree value, loop_p at) const;
  void unite (gphi *a, gphi *b);
  unsigned private_depth (const gphi *phi) const;

  integer_analysis &m_values;
  memory_model &m_memory;
  draft_model &m_model;
  std::vector<std::pair<tree, loop_p>> m_worklist;
  /* The versions of the names that have been taken from the worklist.  */
  std::set<unsigned> m_followed;
  std::vector<gphi *> m_stored;
  /* For each of m_stored, the index of the first PHI of its family.  */
  std::vector<unsigned> m_families;
  std::map<std::pair<unsigned, unsigned>, cell> m_cells;
  std::vector<tree> m_live_outs;
  std::vector<gcall *> m_errno_calls;
};

} // namespace peepx::loops::modelling
