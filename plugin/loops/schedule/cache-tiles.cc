/* Loop order and cache tiling of a band, for GCC's vectorizer to finish.

   The innermost loop is the one along which memory is walked in order and no
   iteration waits for another.  What stands in the way even then decides the
   rest:

     a chain of dependent operations   several rows advance side by side
     an access that jumps              small square tiles
     data that every step sweeps       tiles that stay in cache for many steps
     nothing                           the interchange alone  */

#include "loops/schedule/calls.h"
#include "loops/schedule/kernel.h"
#include "loops/schedule/machine.h"
#include "loops/schedule/scan.h"
#include "loops/schedule/tactics.h"

namespace peepx::loops
{
namespace
{

/* What keeps an innermost loop from running at full speed.  */
struct obstacles
{
  /* Accesses that reach a new cache line each time; stores count twice.  */
  int jumps = 0;
  /* Stores that skip a few cells, which vectors do lane by lane.  */
  int gaps = 0;
  /* Loops that cannot be vectorized, and those of them that also wait for
      slow arithmetic.  */
  int chains = 0, slow_chains = 0;
  int short_loops = 0;
  /* Conditions that are tested each time, rather than once for the loop.  */
  int tests = 0;

  int cost () const
  {
    return 4 * jumps + 5 * gaps + 3 * chains + 2 * slow_chains + 9 * short_loops
           + 2 * tests;
  }
};

bool
is_big (const reference &place)
{
  return place.target->kind == storage::memory;
}

/* Adds to FOUND what meets PART, whose tasks share one loop over INNER.  */
void
add_obstacles (obstacles &found, const graph &part, unsigned inner)
{
  bool is_parallel = part.is_parallel_innermost (inner);
  bool has_chain = false, is_slow = false;
  /* Accesses to one array mostly share their cache lines.  */
  std::set<const array *> jumping;
  for (const task &task : part.tasks)
    {
      if (!is_solid (task))
        continue;
      found.gaps
          += !task.write.jumps_along (inner)
             && std::abs (task.write.step_along (inner).value_or (0)) > 1;
      for (const reference *place : task.references ())
        if (is_big (*place) && place->jumps_along (inner)
            && jumping.insert (place->target).second)
          found.jumps += place == &task.write ? 2 : 1;
      if (!is_parallel
          && !(part.tasks.size () == 1 && reduces_along (task, inner)
               && is_reorderable (task)))
        {
          has_chain = true;
          is_slow |= FLOAT_TYPE_P (task.write.target->element_type);
        }
      found.tests += task.guard_moves_with (inner);
      if (auto extent = constant_extent (task.domain, inner))
        found.short_loops += *extent < 8;
    }
  found.chains += has_chain;
  found.slow_chains += is_slow;
}

obstacles
obstacles_in_band (graph band, unsigned inner)
{
  for (unsigned d = 0; d < depth_of (band.tasks); d++)
    if (d != inner)
      band.enter (d);
  obstacles found;
  for (const std::vector<unsigned> &members : band.clusters ())
    add_obstacles (found, band.subgraph (members), inner);
  return found;
}

obstacles
obstacles_in_source (const graph &source)
{
  unsigned depth = depth_of (source.tasks);
  std::map<unsigned, std::vector<unsigned>> by_loop;
  for (unsigned t = 0; t < source.tasks.size (); t++)
    if (source.tasks[t].depth () == depth)
      by_loop[source.tasks[t].loops.back ()].push_back (t);
  obstacles found;
  for (const auto &[loop, members] : by_loop)
    add_obstacles (found, source.subgraph (members), depth - 1);
  return found;
}

unsigned
dimensions_moved (const task &task, const reference &place)
{
  unsigned count = 0;
  for (unsigned d = 0; d < task.depth (); d++)
    count += place.moves_with (d);
  return count;
}

/* Whether the outermost loop takes PLACE to ever new cells, rather than nowhere
   or round a few buffers as a[t % 2] does.  */
bool
drifts (const reference &place)
{
  for (unsigned d = 0; d < place.target->rank; d++)
    if (isl::aff subscript = isl_multi_aff_get_at (place.subscripts.get (), d);
        isl_aff_involves_dims (subscript.get (), isl_dim_in, 0, 1)
        && !constant_extent (
            isl_map_range (isl_map_from_aff (subscript.copy ())), 0))
      return true;
  return false;
}

/* Whether the outermost loop of SOURCE sweeps the same data again and again,
   as the steps of a stencil do.  */
bool
has_time_loop (const graph &source)
{
  const task &main = busiest (source.tasks);
  for (const reference *place : main.references ())
    if (drifts (*place) && dimensions_moved (main, *place) > 1)
      return false;
  return dimensions_moved (main, main.write) - main.write.moves_with (0)
             == main.depth () - 1
         && !drifts (main.write);
}

/* Whether some matrix or larger is walked once for each value of a loop.  */
bool
rereads_matrix (const task &main)
{
  for (const reference *place : main.references ())
    if (unsigned moved = dimensions_moved (main, *place);
        is_big (*place) && moved >= 2 && moved < main.depth ())
      return true;
  return false;
}

/* Scans one task of two dimensions with ROW innermost, and unrolls that over
   the columns that have all ROWS rows of STRIP.  */
code
scan_jammed (const graph &band, unsigned row, span strip, int rows,
             const site &where)
{
  const task &whole = band.tasks.front ();
  graph jammed;
  isl::set full;
  for (int r = 0; r < rows; r++)
    {
      task &copy = jammed.tasks.emplace_back (whole);
      copy.fix (row, isl_aff_add_constant_si (
                         where.symbols->value (strip.first).release (), r));
      full = full ? isl_set_intersect (full.release (), copy.domain.copy ())
                  : copy.domain.copy ();
    }
  for (task &copy : jammed.tasks)
    copy.domain = full;

  auto with_rows = [&] (isl_set *columns) {
    return isl::set (isl_set_insert_dims (columns, isl_dim_set, row, 1));
  };
  auto part = [&] (isl_set *points) {
    graph some = band;
    some.tasks.front ().domain = isl_set_coalesce (points);
    return scan_band (some, { 1 - row, row }, where, loop_kind::brief);
  };
  isl::set up_to_end = with_rows (isl_set_apply (
      full.copy (), isl_map_lex_ge (isl_set_get_space (full.get ()))));
  isl::set from_start = with_rows (isl_set_apply (
      full.copy (), isl_map_lex_le (isl_set_get_space (full.get ()))));
  if (!isl::is_subset (
          isl_set_intersect (up_to_end.copy (), from_start.copy ()),
          with_rows (full.copy ())))
    return part (whole.domain.copy ());
  code steps = part (isl_set_subtract (
      isl_set_intersect (whole.domain.copy (), up_to_end.copy ()),
      from_start.copy ()));
  append (steps, scan_in_source_order (jammed, where, loop_kind::hot));
  append (steps,
          part (isl_set_subtract (whole.domain.copy (), up_to_end.copy ())));
  return steps;
}

class cache_tiler
{
public:
  cache_tiler (const graph &band, const site &where, unsigned inner)
      : m_nest (band, where), m_main (busiest (band.tasks)), m_inner (inner),
        m_least (m_main.depth ())
  {
    for (unsigned d = 0; d < m_main.depth (); d++)
      if (d != inner)
        m_order.push_back (d);
    m_order.push_back (inner);
  }

  unsigned next_to_inner () const { return m_order[m_order.size () - 2]; }

  void interleave_rows ();
  bool tile_jumps ();
  void tile_for_reuse (bool is_time_loop);
  void interchange ();
  std::optional<outcome> finish ();

private:
  std::int64_t bytes_per_point () const;
  void skew (unsigned dimension, unsigned by);

  nest m_nest;
  const task &m_main;
  unsigned m_inner;
  std::vector<unsigned> m_order;
  /* The extents from which the new order pays, and their least sum.  */
  std::vector<std::int64_t> m_least;
  std::int64_t m_total = 0;
  outcome m_result;
};

std::int64_t
cache_tiler::bytes_per_point () const
{
  std::set<const array *> seen;
  std::int64_t bytes = 0;
  for (const task &task : m_nest.inside.tasks)
    for (const reference *place : task.references ())
      if (is_solid (task) && place->moves_with (m_inner)
          && seen.insert (place->target).second)
        bytes += place->element_bytes ();
  return std::max<std::int64_t> (bytes, 1);
}

/* Replaces DIMENSION by its sum with dimension BY.  */
void
cache_tiler::skew (unsigned dimension, unsigned by)
{
  isl::multi_aff old = isl_multi_aff_set_at (
      isl_multi_aff_identity_on_domain_space (
          isl_set_get_space (m_main.domain.get ())),
      dimension,
      isl_aff_sub (m_main.coordinate (dimension).release (),
                   m_main.coordinate (by).release ()));
  for (task &task : m_nest.inside.tasks)
    task.change_coordinates (old);
  for (dependence &edge : m_nest.inside.dependences)
    edge.pairs = isl_map_preimage_range_multi_aff (
        isl_map_preimage_domain_multi_aff (edge.pairs.release (), old.copy ()),
        old.copy ());
}

/* Each row of a strip runs one step behind the row above, if it depends on
   that, so that the processor always has several chains to work on.  */
void
cache_tiler::interleave_rows ()
{
  const int rows = FLOAT_TYPE_P (m_main.write.target->element_type) ? 8 : 6;
  const unsigned row = next_to_inner ();
  for (unsigned d : m_order)
    if (d != row && d != m_inner)
      m_nest.add_loop (d);
  span strip = m_nest.add_strips (row, rows);
  if (!m_nest.inside.is_parallel_innermost (row))
    {
      skew (m_inner, row);
      m_result.note ("skewing");
    }
  std::swap (m_order.back (), m_order[m_order.size () - 2]);
  m_least[row] = 2 * rows;
  m_least[m_inner] = 96;
  m_result.note ("interleaved rows");
  m_result.steps
      = m_order.size () == 2 && m_nest.inside.tasks.size () == 1
            ? scan_jammed (m_nest.inside, row, strip, rows, m_nest.where)
            : scan_band (m_nest.inside, m_order, m_nest.where,
                         loop_kind::brief);
}

bool
cache_tiler::tile_jumps ()
{
  const reference *jumping = nullptr;
  unsigned across = 0;
  for (const task &task : m_nest.inside.tasks)
    for (const reference *place : task.references ())
      for (unsigned d : m_order)
        if (is_solid (task) && is_big (*place) && place->jumps_along (m_inner)
            && place->moves_with (d) && !place->jumps_along (d))
          jumping = place, across = d;
  if (!jumping)
    return false;
  const reference place = *jumping;
  m_order.erase (std::find (m_order.begin (), m_order.end (), across));
  m_order.insert (m_order.end () - 1, across);
  for (unsigned d : m_order)
    if (d != across && d != m_inner)
      m_nest.add_loop (d);
  /* The outer tiles suit the TLB.  In the inner ones, each cache line stays
     until it is used up; rows a power of two apart evict one another sooner. */
  m_nest.add_strips (across, tile_side (256));
  m_nest.add_strips (m_inner, tile_side (256));
  m_nest.add_strips (across, tile_side (32));
  m_nest.add_strips (m_inner, tile_side (128));
  for (unsigned d = 0; d < place.target->rank; d++)
    if (isl::aff subscript = isl_multi_aff_get_at (place.subscripts.get (), d);
        isl_aff_involves_dims (subscript.get (), isl_dim_in, m_inner, 1))
      m_nest.allow_for (
          { unsigned (place.target
                      - m_nest.where.symbols->model ().arrays.data ()),
            d, tile_side (8) });
  if (m_order.size () > 2)
    std::fill (m_least.begin (), m_least.end (), 8);
  m_least[across] = 64 / place.element_bytes ();
  m_least[m_inner] = m_order.size () > 2 ? 48 : 512;
  m_result.note ("cache tiles");
  return true;
}

void
cache_tiler::tile_for_reuse (bool is_time_loop)
{
  unsigned depth = m_order.size ();
  std::int64_t point = bytes_per_point ();
  std::int64_t points
      = (depth == 2 ? first_cache_bytes () : second_cache_bytes ()) / 2 / point;
  std::int64_t row = depth == 2 ? points : std::int64_t (512);
  row -= row % 16;
  std::int64_t side = std::max<std::int64_t> (
      std::pow (double (points) / row, 1.0 / std::max (depth - 2, 1u)), 4);
  /* Skewing leaves little of a narrower tile for the next step to reuse.  */
  if (is_time_loop)
    side = std::max<std::int64_t> (side, 16);
  for (unsigned d : m_order)
    m_nest.add_strips (d, tile_side (d == m_inner ? row
                                     : depth == 2 ? 64
                                                  : side));

  double crowd = 4.0 * second_cache_bytes () / point;
  std::int64_t edge = std::pow (crowd, 1.0 / (depth - 1));
  if (depth == 2)
    edge = first_cache_bytes () * 4 / point;
  std::fill (m_least.begin (), m_least.end (), edge / 2);
  m_least[m_order.front ()] = 4;
  m_least[m_inner] = std::max<std::int64_t> (edge, 64);
  m_result.note (is_time_loop ? "time tiles" : "cache tiles");
}

void
cache_tiler::interchange ()
{
  std::fill (m_least.begin (), m_least.end (), 0);
  m_least[m_inner] = 32;
  m_least[m_inner + 1 == m_least.size () ? m_inner - 1 : m_least.size () - 1]
      = 4;
  m_total = 64;
  m_result.note (m_inner + 1 == m_least.size () ? "distribution"
                                                : "interchange");
  if (m_nest.where.wants_threads)
    m_nest.add_loop (m_order.front ());
}

std::optional<outcome>
cache_tiler::finish ()
{
  m_result.worthwhile
      = large_enough (*m_nest.where.symbols, m_main.domain, m_least, m_total);
  if (isl::is_empty (m_result.worthwhile) && !ignores_sizes ())
    return std::nullopt;
  if (m_result.steps.empty ())
    m_result.steps = scan_band (m_nest.inside, m_order, m_nest.where);
  return m_nest.around (std::move (m_result));
}

} // namespace

std::optional<outcome>
tile_for_caches (const graph &band, const graph &source, const site &where)
{
  unsigned inner = depth_of (band.tasks) - 1;
  const unsigned calls = calls_per_turn (source.tasks, inner);
  auto adds_calls
      = [&] (unsigned d) { return calls_per_turn (band.tasks, d) > calls; };
  obstacles left = obstacles_in_band (band, inner);
  for (unsigned d = inner; d-- > 0 && left.cost () > 0;)
    if (obstacles other = obstacles_in_band (band, d);
        other.cost () < left.cost () && !adds_calls (d))
      {
        left = other;
        inner = d;
      }
  const obstacles before = obstacles_in_source (source);
  bool is_better = left.cost () < before.cost ();
  bool is_time_loop = has_time_loop (source);
  /* A condition that skips a whole loop of the source may skip nearly all.  */
  if (left.tests > before.tests || adds_calls (inner))
    return std::nullopt;

  /* Tasks that cannot share one good order may each have their own inside the
     outer loop.  */
  if (left.cost () > 0 && depth_of (band.tasks) > 2
      && (is_time_loop || band.tasks.size () > 1)
      && common_loops (source.tasks) > 0)
    return std::nullopt;

  cache_tiler tiler (band, where, inner);
  /* A chain of integer operations is slow only if it is long.  */
  const task &main = busiest (band.tasks);
  bool has_long_chain = left.chains > 0 && band.tasks.size () == 1
                        && !main.guard && main.nodes.size () >= 10;
  if ((left.slow_chains > 0 || (has_long_chain && left.jumps == 0))
      && !adds_calls (tiler.next_to_inner ()))
    tiler.interleave_rows ();
  else if (left.jumps == 0 || !tiler.tile_jumps ())
    {
      bool reuses
          = left.chains == 0
            && (is_time_loop || rereads_matrix (busiest (source.tasks)));
      if (!reuses && !is_better)
        return std::nullopt;
      if (reuses)
        tiler.tile_for_reuse (is_time_loop);
      if (is_better)
        tiler.interchange ();
    }
  return tiler.finish ();
}

} // namespace peepx::loops
