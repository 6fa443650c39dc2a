#include "loops/schedule/cost/price.h"

#include <cmath>

namespace peepx::loops
{

price::price (const machine &target, const scop &model, const code &steps,
              author by, unsigned symbols)
    : m_target (&target), m_arrays (model.arrays.size ()), m_symbols (symbols),
      m_all (term_builder (target, model, by, m_streams).sequence (steps))
{
}

estimate
price::run (evaluation &state, const sample &sizes) const
{
  state.values.resize (m_symbols);
  state.trips.resize (m_symbols, 1);
  std::copy (sizes.parameters.begin (), sizes.parameters.end (),
             state.values.begin () + coordinate_symbols);
  return m_all (state);
}

/* The processor computes while lines arrive, but not all of the time.  */
double
price::cycles (const sample &sizes) const
{
  evaluation state{ footprints (*m_target, m_streams, sizes.row_bytes) };
  const estimate all = run (state, sizes);
  return std::hypot (all.cycles, state.touched.cycles (all.fetched));
}

double
price::measure (sample &sizes) const
{
  evaluation state{ footprints (*m_target, m_streams, sizes.row_bytes) };
  run (state, sizes);
  sizes.row_bytes = state.touched.longest_rows (m_arrays);
  return state.touched.bytes ();
}

} // namespace peepx::loops
