/* Shows by interval arithmetic that no bound or condition of scheduled code
   overflows.  Subscripts are computed with wrapping, so only what they divide
   or compare needs the proof.  */

#include "loops/schedule/contraction-tile.h"

#include <cmath>
#include <map>

namespace peepx::loops
{
namespace
{

/* Doubles cannot overflow themselves, and the margin that cannot_overflow
   leaves is far greater than their rounding.  */
struct interval
{
  double low = 0, high = 0;
};

/* The values of CODE on OPERANDS.  A selection has its arms last, and a
   divisor is a positive constant.  */
interval
result_of (index_expr::op code, const std::vector<interval> &operands)
{
  using op = index_expr::op;
  interval a = operands[operands.size () - 2], b = operands.back ();
  switch (code)
    {
    case op::add:
      return { a.low + b.low, a.high + b.high };
    case op::subtract:
      return { a.low - b.high, a.high - b.low };
    case op::multiply:
      {
        auto [low, high] = std::minmax (
            { a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high });
        return { low, high };
      }
    case op::min:
      return { std::min (a.low, b.low), std::min (a.high, b.high) };
    case op::max:
      return { std::max (a.low, b.low), std::max (a.high, b.high) };
    case op::select:
      return { std::min (a.low, b.low), std::max (a.high, b.high) };
    case op::floor_divide:
    case op::truncate_divide:
      return { a.low / b.low - 1, a.high / b.low + 1 };
    case op::remainder:
      return { -b.high, b.high };
    default:
      return { 0, 1 };
    }
}

/* Walks the code in order, with the range of each symbol that is bound so
   far.  Any other symbol is a parameter.  */
class checker
{
public:
  explicit checker (double magnitude) : m_magnitude (magnitude) {}

  void check (const code &steps)
  {
    for (const step &one : steps)
      std::visit (*this, one.action);
  }

  void operator() (const run_step &run)
  {
    for (symbol d = 0; d < run.coordinates.size (); d++)
      m_bound[d] = range (run.coordinates[d]);
    check (*run.what);
  }

  void operator() (const branch_step &branch)
  {
    range (branch.condition);
    check (branch.then);
    check (branch.otherwise);
  }

  void operator() (const loop_step &loop)
  {
    m_bound[loop.counter] = { range (loop.low).low, range (loop.high).high };
    check (loop.body);
  }

  void operator() (const strips_step &strips)
  {
    m_bound[strips.strip.first] = m_bound[strips.strip.last]
        = { range (strips.low).low, range (strips.high).high };
    check (strips.body);
  }

  void operator() (const register_tile_step &tile)
  {
    bind_coordinates (tile);
    for (const kernel &kernel : tile.kernels)
      {
        for (const kernel::stretch &stretch : kernel.stretches)
          for (const index_expr *e :
               { &stretch.condition, &stretch.first, &stretch.last })
            range (*e);
        if (kernel.ragged)
          for (const auto &end : { kernel.ragged->first, kernel.ragged->last })
            range (end.value_or (index_expr ()));
        check (*kernel.what);
      }
    m_bound[tile.rest_depths.first] = m_bound[tile.rest_depths.last]
        = m_bound[tile.depths.first];
    check (tile.rest);
  }

  void operator() (const contraction_step &step)
  {
    const contraction_tile &tile = *step.tile;
    for (auto [coordinate, holder] : tile.fixed)
      m_bound[coordinate] = m_bound[holder];
    for (const std::vector<axis> &axes :
         { tile.rows, { tile.lane }, tile.all_terms, tile.terms })
      for (const axis &one : axes)
        m_bound[one.coordinate]
            = { range (one.low).low, range (one.high).high };
    check (*tile.update);
    for (const auto *statements : { &tile.before, &tile.after })
      for (const auto &[condition, what] : *statements)
        {
          range (condition);
          check (*what);
        }
  }

  void operator() (const requirement_step &required)
  {
    range (required.condition);
    check (required.tests);
  }

  void operator() (const lanes_step &strips)
  {
    m_bound[strips.lane] = { range (strips.low).low, range (strips.high).high };
    for (const strip_shape &shape : strips.shapes)
      range (shape.fits);
    for (const lane_home &home : strips.homes)
      for (const code *copy : { &home.copy_in, &home.copy_out })
        check (*copy);
    check (strips.body);
    check (strips.rest);
  }

  void operator() (const reserve_step &) {}
  void operator() (const new_panel_step &) {}

  /* The greatest size of any value met.  */
  double largest = 0;

private:
  void bind_coordinates (const register_tile_step &tile)
  {
    auto bind = [&] (symbol coordinate, span ends) {
      m_bound[coordinate] = { range (index_expr::variable (ends.first)).low,
                              range (index_expr::variable (ends.last)).high };
    };
    bind (tile.depth, tile.depths);
    if (tile.row)
      bind (*tile.row, tile.rows);
    if (tile.lane)
      bind (*tile.lane, tile.lanes);
    for (auto [coordinate, holder] : tile.fixed)
      bind (coordinate, { holder, holder });
  }

  void check (const assignment &what)
  {
    for (const index_expr &counter : what.counters)
      range (counter);
    for (const index_expr &subscript : what.write.subscripts)
      check_wrapping (subscript);
    for (const cell &read : what.reads)
      for (const index_expr &subscript : read.subscripts)
        check_wrapping (subscript);
  }

  /* Sums and products may wrap, since an address is right modulo its size.
     The operands of anything else must be exact.  */
  void check_wrapping (const index_expr &e)
  {
    using op = index_expr::op;
    if (e.code == op::add || e.code == op::subtract || e.code == op::multiply)
      for (const index_expr &operand : e.operands)
        check_wrapping (operand);
    else if (e.code != op::constant)
      range (e);
  }

  interval range (const index_expr &e)
  {
    interval result{ double (e.value), double (e.value) };
    if (e.code == index_expr::op::variable)
      {
        auto found = m_bound.find (e.value);
        result = found != m_bound.end ()
                     ? found->second
                     : interval{ -m_magnitude, m_magnitude };
      }
    else if (e.code != index_expr::op::constant)
      {
        std::vector<interval> operands;
        for (const index_expr &operand : e.operands)
          operands.push_back (range (operand));
        result = result_of (e.code, operands);
      }
    largest = std::max ({ largest, -result.low, result.high });
    return result;
  }

  double m_magnitude;
  std::map<symbol, interval> m_bound;
};

} // namespace

bool
cannot_overflow (const code &steps, std::int64_t magnitude, unsigned bits)
{
  checker walk (magnitude);
  walk.check (steps);
  /* The generator takes differences of bounds, and steps past them.  */
  return walk.largest < std::ldexp (0.9, bits - 2);
}

} // namespace peepx::loops
