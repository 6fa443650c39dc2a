/* What every candidate for a SCoP is measured against: the price of the loops
   of the source, and the sizes at which to compare.

   Nobody knows the sizes that a program will have.  The typical points have all
   axes alike, at scales from 16 to what memory can hold, but windows of 3.  The
   others have one axis that differs from the rest, as in a thin matrix.  */

#pragma once

#include "loops/schedule/choice/boxes.h"
#include "loops/schedule/ast/context.h"
#include "loops/schedule/analysis/dependences.h"
#include "loops/schedule/cost/price.h"

namespace peepx::loops
{

/* Where some code beats the source, once it has paid for the run-time check. */
struct verdict
{
  /* Empty if it never does by enough.  */
  std::vector<box> boxes;
  /* At the first point in a box, or else at the best.  */
  double gain = 0;
};

class yardstick
{
public:
  /* SOURCE has all the statements as they were written.  Its dependences only
     tell which loops are independent, and may be left out.  TOP is outside all
     loops.  */
  yardstick (const dependence_graph &source, const ast_context &top);

  const loops::axes &axes () const { return m_axes; }
  /* The typical points, likeliest first, and then the others.  */
  const std::vector<point> &seeds () const { return m_seeds; }
  bool is_typical (unsigned seed) const { return seed < m_typical; }

  /* The price of STEPS, together with the loops that WHERE has around them.  */
  price price_of (code steps, const ast_context &where, author by) const;
  /* The cycles of COST at AT; nothing if no program has such sizes.  */
  std::optional<double> cycles (const price &cost, const point &at);

  /* BODY is all the new code.  */
  verdict judge (const candidate &body, const ast_context &top);

private:
  const sample *sample_at (const point &at);
  void find_seeds ();
  void dump_gains (const gain_function &gain,
                   const std::vector<box> &boxes) const;

  const environment &m_env;
  const scop &m_model;
  const loops::axes m_axes;
  const price m_source;
  std::map<point, std::optional<sample>> m_samples;
  std::vector<point> m_seeds;
  unsigned m_typical = 0;
};

} // namespace peepx::loops
