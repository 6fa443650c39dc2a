#include "interpreter.h"

#include "loops/schedule/contraction-tile.h"

#include <functional>

namespace peepx::unit
{
namespace
{

using namespace loops;
using word = std::uint64_t;
using numbers = std::vector<std::int64_t>;

word
mix (word a, word b)
{
  const word product = (a * 31 + (b ^ (b >> 29)) + 1) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 32);
}

/* A cell that was never stored to holds a value made from its name.  */
word
load (const memory &cells, const numbers &name)
{
  if (const auto found = cells.find (name); found != cells.end ())
    return found->second;
  word value = 0;
  for (const std::int64_t part : name)
    value = mix (value, part);
  return value;
}

/* The values of NODES.  LEAF gives those of reads and iterators.  A condition
   holds if its value is odd.  */
std::vector<word>
evaluate (const std::vector<node> &nodes,
          const std::function<word (const node &)> &leaf)
{
  std::vector<word> values;
  for (const node &one : nodes)
    {
      word value
          = mix (word (one.kind), one.code ? word (*one.code) : one.index);
      for (const unsigned operand : one.operands)
        value = mix (value, values[operand]);
      if (one.kind == node_kind::read || one.kind == node_kind::iterator)
        value = leaf (one);
      else if (one.code == opcode::cond)
        value = values[one.operands[values[one.operands[0]] % 2 ? 1 : 2]];
      values.push_back (value);
    }
  return values;
}

/* One point of a statement's domain.  */
struct instance
{
  const statement *owner;
  isl::point point;
  numbers iterators;
};

std::vector<instance>
instances_of (const scop &scop, const numbers &sizes)
{
  std::vector<instance> all;
  for (const statement &each : scop.statements)
    {
      isl::set domain = each.domain;
      for (unsigned p = 0; p < sizes.size (); p++)
        domain = isl_set_fix_si (domain.release (), isl_dim_param, p, sizes[p]);
      std::vector<isl::point> points;
      isl_set_foreach_point (
          domain.get (),
          [] (isl_point *point, void *list) {
            static_cast<std::vector<isl::point> *> (list)->emplace_back (point);
            return isl_stat_ok;
          },
          &points);
      for (const isl::point &point : points)
        {
          all.push_back ({ &each, point, {} });
          for (unsigned d = 0; d < each.loops.size (); d++)
            all.back ().iterators.push_back (
                isl_val_get_num_si (isl::val (isl_point_get_coordinate_val (
                                                  point.get (), isl_dim_set, d))
                                        .get ()));
        }
    }
  return all;
}

bool
runs_before (const scop &scop, const instance &a, const instance &b)
{
  const std::vector<unsigned> &around_a = a.owner->loops;
  const std::vector<unsigned> &around_b = b.owner->loops;
  for (unsigned d = 0; d < std::min (around_a.size (), around_b.size ())
                       && around_a[d] == around_b[d];
       d++)
    if (a.iterators[d] != b.iterators[d])
      return (a.iterators[d] < b.iterators[d])
             != scop.loops[around_a[d]].counts_down;
  return a.owner < b.owner;
}

numbers
cell_at (const access &place, const instance &at)
{
  numbers name = { place.array };
  for (int d = 0; d < isl_multi_aff_size (place.subscripts.get ()); d++)
    name.push_back (isl_val_get_num_si (
        isl::val (
            isl_aff_eval (isl_multi_aff_get_at (place.subscripts.get (), d),
                          at.point.copy ()))
            .get ()));
  return name;
}

/* Temporaries are dead after the nest, and a kernel may store to a cell the
   value that it had.  */
memory
live_cells (const scop &scop, const memory &cells)
{
  memory live;
  for (const auto &[name, value] : cells)
    if (name[0] >= 0 && scop.arrays[name[0]].kind == storage::memory
        && value != load ({}, name))
      live.emplace (name, value);
  return live;
}

class plan_runner
{
public:
  plan_runner (const scop &scop, const plan &plan, const numbers &sizes)
      : m_scop (scop), m_symbols (plan.symbol_count)
  {
    std::copy (sizes.begin (), sizes.end (),
               m_symbols.begin () + coordinate_symbols);
  }

  void run (const code &steps)
  {
    for (const step &one : steps)
      std::visit (*this, one.action);
  }

  void operator() (const run_step &one)
  {
    for (unsigned d = 0; d < one.coordinates.size (); d++)
      m_symbols[d] = value (one.coordinates[d]);
    run (*one.what);
  }

  void operator() (const branch_step &branch)
  {
    run (value (branch.condition) ? branch.then : branch.otherwise);
  }

  void operator() (const loop_step &loop)
  {
    count (loop.counter, value (loop.low), value (loop.high), loop.stride,
           loop.uses_threads || loop.kind == loop_kind::independent,
           [&] { run (loop.body); });
  }

  /* Strips may be evened out, but must be right at their full size too.  */
  void operator() (const strips_step &strips)
  {
    const std::int64_t size = strips.size;
    const std::int64_t high = value (strips.high);
    count (strips.strip.first, value (strips.low), high, size,
           strips.uses_threads.has_value (), [&] {
             m_symbols[strips.strip.last]
                 = std::min (m_symbols[strips.strip.first] + size - 1, high);
             run (strips.body);
           });
  }

  /* Lanes that have no cell in common can run in any order.  */
  void operator() (const lanes_step &strips)
  {
    bool is_free = true;
    for (unsigned a = 0; a < strips.homes.size (); a++)
      {
        const lane_home &home = strips.homes[a];
        is_free &= !home.is_private && home.where != lane_home::place::shared
                   && home.where != lane_home::place::parts;
        if (home.jammed_cells)
          m_offsets[a] = (a + 1) << 20;
      }
    count (strips.lane, value (strips.low), value (strips.high), 1, is_free,
           [&] { run (strips.body); });
  }

  void operator() (const reserve_step &reserve)
  {
    m_offsets[reserve.array] = reserve.offset;
  }

  void operator() (const new_panel_step &) {}
  void operator() (const register_tile_step &tile);
  void operator() (const contraction_step &step);
  /* Values are only hashes here, so what is required of them is not tested.  */
  void operator() (const requirement_step &) {}

  memory cells;

private:
  std::int64_t value (const index_expr &e) const;
  numbers name_of (const cell &place) const;
  void run (const assignment &what);
  void count (symbol counter, std::int64_t low, std::int64_t high,
              std::int64_t stride, bool is_reversed,
              const std::function<void ()> &body);
  void run_box (const assignment &what,
                std::vector<std::pair<symbol, span>> sides);
  void each_point (const std::vector<axis> &axes, std::size_t level,
                   const std::function<void ()> &body);

  const scop &m_scop;
  numbers m_symbols;
  /* Of each expanded temporary in scratch.  */
  std::map<unsigned, unsigned> m_offsets;
};

std::int64_t
plan_runner::value (const index_expr &e) const
{
  using op = index_expr::op;
  if (e.operands.empty ())
    return e.code == op::constant ? e.value : m_symbols[e.value];
  const std::int64_t a = value (e.operands[0]), b = value (e.operands[1]);
  switch (e.code)
    {
    case op::add:
      return a + b;
    case op::subtract:
      return a - b;
    case op::multiply:
      return a * b;
    case op::min:
      return std::min (a, b);
    case op::max:
      return std::max (a, b);
    case op::floor_divide:
      return a / b - (a % b < 0);
    case op::truncate_divide:
      return a / b;
    case op::remainder:
      return a % b;
    case op::equal:
      return a == b;
    case op::at_most:
      return a <= b;
    case op::both:
      return a && b;
    case op::either:
      return a || b;
    default:
      return a ? b : value (e.operands[2]);
    }
}

/* All temporaries share scratch, which counts as array -1.  */
numbers
plan_runner::name_of (const cell &place) const
{
  if (place.where == cell::place::scratch)
    return { -1, m_offsets.at (place.array)
                     + value (place.subscripts[0])
                           * m_scop.arrays[place.array].element->bytes };
  numbers name = { place.array };
  for (const index_expr &subscript : place.subscripts)
    name.push_back (value (subscript));
  return name;
}

void
plan_runner::run (const assignment &what)
{
  const std::vector<word> values = evaluate (what.nodes, [&] (const node &one) {
    return one.kind == node_kind::read
               ? load (cells, name_of (what.reads[one.index]))
               : word (value (what.counters[one.index]));
  });
  if (!what.guard || values[*what.guard] % 2)
    cells[name_of (what.write)] = values[what.value];
}

void
plan_runner::count (symbol counter, std::int64_t low, std::int64_t high,
                    std::int64_t stride, bool is_reversed,
                    const std::function<void ()> &body)
{
  const std::int64_t trips = high < low ? 0 : (high - low) / stride + 1;
  for (std::int64_t trip = 0; trip < trips; trip++)
    {
      m_symbols[counter]
          = low + (is_reversed ? trips - 1 - trip : trip) * stride;
      body ();
    }
}

/* Runs WHAT for each point of SIDES, with the last outermost.  */
void
plan_runner::run_box (const assignment &what,
                      std::vector<std::pair<symbol, span>> sides)
{
  if (sides.empty ())
    return run (what);
  const auto [coordinate, ends] = sides.back ();
  sides.pop_back ();
  count (coordinate, m_symbols[ends.first], m_symbols[ends.last], 1, false,
         [&] { run_box (what, sides); });
}

void
plan_runner::operator() (const register_tile_step &tile)
{
  const std::int64_t begin = m_symbols[tile.depths.first];
  const std::int64_t end = m_symbols[tile.depths.last];
  const kernel *chosen = &tile.kernels.front ();
  std::int64_t first = tile.rest.empty () ? begin : end + 1, last = end;
  for (const kernel &each : tile.kernels)
    for (const auto &[condition, from, to] : each.stretches)
      if (!tile.rest.empty () && value (condition)
          && value (to) - value (from) > last - first)
        chosen = &each, first = value (from), last = value (to);

  auto run_rest = [&] (std::int64_t from, std::int64_t to) {
    if (from > to)
      return;
    m_symbols[tile.rest_depths.first] = from;
    m_symbols[tile.rest_depths.last] = to;
    run (tile.rest);
  };
  run_rest (begin, first - 1);
  for (const auto &[coordinate, holder] : tile.fixed)
    m_symbols[coordinate] = m_symbols[holder];
  std::vector<std::pair<symbol, span>> sides;
  if (tile.lane)
    sides.emplace_back (*tile.lane, tile.lanes);
  if (tile.row)
    sides.emplace_back (*tile.row, tile.rows);
  count (tile.depth, first, last, 1, false,
         [&] { run_box (*chosen->what, sides); });
  run_rest (last + 1, end);
}

void
plan_runner::each_point (const std::vector<axis> &axes, std::size_t level,
                         const std::function<void ()> &body)
{
  if (level == axes.size ())
    return body ();
  count (axes[level].coordinate, value (axes[level].low),
         value (axes[level].high), 1, false,
         [&] { each_point (axes, level + 1, body); });
}

/* The lanes go outermost, and the sum is on a stage of one cell, which lies
   before all of scratch.  */
void
plan_runner::operator() (const contraction_step &step)
{
  const contraction_tile &tile = *step.tile;
  for (const auto &[coordinate, holder] : tile.fixed)
    m_symbols[coordinate] = m_symbols[holder];
  m_offsets.emplace (tile.staged.array, 0);
  m_symbols[tile.slot] = -1;
  auto on_stage = [&] (const auto &statements) {
    const numbers sum = name_of (tile.update->write);
    const numbers stage = name_of (tile.staged);
    cells[stage] = load (cells, sum);
    for (const auto &[condition, what] : statements)
      if (value (condition))
        run (*what);
    cells[sum] = cells[stage];
  };
  std::vector<axis> axes = tile.rows;
  axes.insert (axes.begin (), tile.lane);
  each_point (axes, 0, [&] {
    on_stage (tile.before);
    each_point (tile.terms, 0, [&] { run (*tile.update); });
    on_stage (tile.after);
  });
}

} // namespace

memory
run_source (const scop &scop, const numbers &sizes)
{
  std::vector<instance> all = instances_of (scop, sizes);
  std::sort (all.begin (), all.end (),
             [&] (auto &a, auto &b) { return runs_before (scop, a, b); });
  memory cells;
  for (const instance &at : all)
    {
      const statement &what = *at.owner;
      const std::vector<word> values
          = evaluate (what.nodes, [&] (const node &one) {
              return one.kind == node_kind::read
                         ? load (cells, cell_at (what.reads[one.index], at))
                         : word (at.iterators[one.index]);
            });
      for (const access &place : what.writes)
        cells[cell_at (place, at)] = values[what.value];
      for (const access &place : what.may_writes)
        if (values[*what.guard] % 2)
          cells[cell_at (place, at)] = values[what.value];
    }
  return live_cells (scop, cells);
}

memory
run_plan (const scop &scop, const plan &plan, const numbers &sizes)
{
  plan_runner runner (scop, plan, sizes);
  runner.run (plan.steps);
  return live_cells (scop, runner.cells);
}

} // namespace peepx::unit
