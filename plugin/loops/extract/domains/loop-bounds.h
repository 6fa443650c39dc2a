/* The iterator of a loop, and the points at which its header and its body run.

     for (j = i; j < n; j++)      header   { [i, j] : j = i or i < j <= n }
                                  body     { [i, j] : i <= j < n }

   The header, with the exit test, runs once more than the body.  */

#pragma once

#include "loops/extract/evolution/conditions.h"

namespace peepx::loops::modelling
{

class loop_bound_analysis : analysis
{
public:
  loop_bound_analysis (context &shared, evolver &values,
                       condition_analysis &conditions)
      : analysis (shared), m_table (shared.domains), m_evolver (values),
        m_conditions (conditions)
  {
  }

  /* Fills in the model of LOOP and the domain of its header.  The edge into
     LOOP must have its domain.  */
  bool model_loop (loop_p loop);

private:
  void choose_iterator (loop_p loop, loop_model &model);
  comparison by_trip_count (const loop_model &model, const comparison &test);
  std::optional<isl::set> model_exit (loop_p loop, const isl::set &all);
  std::optional<isl::set> model_simple_exit (loop_p loop, const isl::set &all,
                                             comparison test);

  /* The same as m_domains, but for writing.  */
  domain_table &m_table;
  evolver &m_evolver;
  condition_analysis &m_conditions;
};

} // namespace peepx::loops::modelling
