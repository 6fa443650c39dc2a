/* The one price of all code, the source's and each candidate's: its cycles, as
   a function of the sizes.

     for (i = 0; i < n; i++)          n * (the inner loop at its mean length)
       for (j = 0; j < i; j++)        + what the caches must fetch
         ...

   A price is built once from the steps, and then evaluated for many sizes.  An
   evaluation runs each loop for one or two of its iterations, so it sees the
   partial tiles and the diagonals that those sizes have.

     inner-loop.h    innermost loops, as GCC will vectorize them
     traffic.h       cache misses
     terms.h         how each kind of step adds to the price  */

#pragma once

#include "loops/schedule/cost/terms.h"

namespace peepx::loops
{

/* A value for each parameter of a SCoP.  */
struct sample
{
  std::vector<std::int64_t> parameters;
  /* By array: how long its rows then are.  Empty if that is not known.  */
  std::vector<double> row_bytes = {};
};

class price
{
public:
  /* STEPS bind every symbol that they use, but for the parameters, and have
     fewer than SYMBOLS.  They need not outlive the price.  */
  price (const machine &target, const scop &model, const code &steps, author by,
         unsigned symbols);

  double cycles (const sample &sizes) const;

  /* Finds the lengths of the rows at SIZES, and returns the bytes touched.  */
  double measure (sample &sizes) const;

private:
  estimate run (evaluation &state, const sample &sizes) const;

  const machine *m_target;
  unsigned m_arrays, m_symbols;
  std::vector<stream> m_streams;
  term m_all;
};

} // namespace peepx::loops
