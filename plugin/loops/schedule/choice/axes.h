/* The sizes of a nest: the sums of parameters that say how long its loops are.

     for (i = lo; i < hi; i++)          axes   hi - lo
       for (j = 0; j < n; j++)                 n
         if (i + shift < rows) ...      and rows is large, lo and shift are 0

   A point gives each axis a value.  Prices are compared at points, and the
   run-time check tests that the axes lie in a box.  */

#pragma once

#include "loops/schedule/ast/symbols.h"

namespace peepx::loops
{

using point = std::vector<std::int64_t>;

/* The points from LOW to HIGH along each axis.  */
struct box
{
  /* As a LOW, 1 is no bound either.  */
  static constexpr std::int64_t unbounded = INT64_MAX;
  point low, high;

  bool contains (const point &at) const;
};

class axes
{
public:
  /* STMTS are all those of MODEL.  */
  axes (const scop &model, const group &stmts);

  unsigned size () const { return m_axes.size (); }
  /* Whether AXIS is the length of a filter's window, which is mostly short.  */
  bool is_window (unsigned axis) const { return m_axes[axis].is_window; }
  /* Those that are often 1: windows, and the outermost loop of a deep nest,
     which goes through a batch.  */
  std::vector<unsigned> often_one () const;
  /* As in "hi - lo".  */
  std::string name (unsigned axis) const;

  /* Values of all the parameters that give the axes those of AT.  */
  std::vector<std::int64_t> parameters_at (const point &at) const;

  /* That the parameters lie in one of BOXES.  */
  isl::set as_set (const std::vector<box> &boxes) const;
  index_expr as_condition (const std::vector<box> &boxes) const;

  /* A factor for each parameter.  */
  using form = std::vector<std::int64_t>;

  struct axis
  {
    form factors;
    bool is_window = false;
    /* The parameter that is set to give it its value.  */
    unsigned pivot = 0;
  };

private:
  index_expr expression (const axis &one) const;

  const scop &m_model;
  std::vector<axis> m_axes;
  /* The values of the parameters that are no pivots.  */
  std::vector<std::int64_t> m_defaults;
};

} // namespace peepx::loops
