/* The points of a nest at which a comparison, or a flag made of comparisons,
   holds.

     (unsigned) (i - 1) < n        { [i] : 1 <= i <= n }
     (j < jj + 64) & (j < n)       { [jj, j] : j < jj + 64 and j < n }  */

#pragma once

#include "loops/extract/evolution/evolver.h"

namespace peepx::loops::modelling
{

class condition_analysis : analysis
{
public:
  condition_analysis (context &shared, evolver &values)
      : analysis (shared), m_evolver (values)
  {
  }

  /* LEFT CODE RIGHT, at USER, as a comparison with zero in lowest terms.  */
  std::optional<comparison> compare (tree_code code, tree left, tree right,
                                     gimple *user);
  /* The points in the loops around USER at which LEFT CODE RIGHT holds.  Where
     USER does not run, the set is arbitrary.  */
  std::optional<isl::set> where (tree_code code, tree left, tree right,
                                 gimple *user);
  /* The points around USER at which the boolean FLAG, made of comparisons, is
     set.  */
  std::optional<isl::set> where_set (tree flag, gimple *user);
  /* The points at which the block of PHI is entered by E, if no data decides
     that.  Outside the block's domain the set is arbitrary.  */
  std::optional<isl::set> entered_by (gphi *phi, edge e);

private:
  bool may_be_negative (tree value, gimple *user);
  std::optional<isl::set> where_in_range (tree_code code, tree value,
                                          tree bound, gimple *user);

  evolver &m_evolver;
};

} // namespace peepx::loops::modelling
