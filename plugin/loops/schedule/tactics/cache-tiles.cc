/* Loop order and cache tiling of a band, for GCC's vectorizer to finish.

     for (j...)                            for (i...)
       for (i...)                            for (j...) in vectors
         b[i][j] = a[i][j] + 1;                b[i][j] = a[i][j] + 1;

   The innermost loop is the one along which memory is walked in order and no
   iteration waits for another.  What stands in the way even then decides the
   rest:

     a chain of dependent operations   several rows advance side by side
     an access that jumps              small square tiles
     data that every step sweeps       tiles that stay in cache for many steps
     nothing                           the interchange alone  */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/cost/calls.h"
#include "loops/schedule/cost/obstacles.h"
#include "loops/schedule/tactics/tactic.h"

#include <cmath>
#include <set>

namespace peepx::loops
{
namespace
{

/* Along how many loops of STMT its PLACE moves.  */
unsigned
dimensions_moved (const poly_stmt &stmt, const reference &place)
{
  unsigned count = 0;
  for (unsigned d = 0; d < stmt.depth (); d++)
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
has_time_loop (const dependence_graph &source)
{
  const poly_stmt &main = dominant (source.stmts);
  for (const reference *place : main.references ())
    if (drifts (*place) && dimensions_moved (main, *place) > 1)
      return false;
  return dimensions_moved (main, main.write ()) - main.write ().moves_with (0)
             == main.depth () - 1
         && !drifts (main.write ());
}

/* Whether some matrix or larger is walked once for each value of a loop.  */
bool
rereads_matrix (const poly_stmt &main)
{
  for (const reference *place : main.references ())
    if (unsigned moved = dimensions_moved (main, *place);
        place->is_in_memory () && moved >= 2 && moved < main.depth ())
      return true;
  return false;
}

/* Scans one statement of two dimensions with ROW innermost, and unrolls that
   over the columns that have all ROWS rows of STRIP.  */
code
scan_jammed (const dependence_graph &band, unsigned row, span strip, int rows,
             const ast_context &where)
{
  const poly_stmt &whole = band.stmts.front ();
  dependence_graph jammed;
  isl::set full;
  for (int r = 0; r < rows; r++)
    {
      poly_stmt &copy = jammed.stmts.emplace_back (whole);
      copy.fix (row, isl_aff_add_constant_si (
                         where.symbols->value (strip.first).release (), r));
      full = full ? isl_set_intersect (full.release (), copy.domain.copy ())
                  : copy.domain.copy ();
    }
  for (poly_stmt &copy : jammed.stmts)
    copy.domain = full;

  auto with_rows = [&] (isl_set *columns) {
    return isl::set (isl_set_insert_dims (columns, isl_dim_set, row, 1));
  };
  auto part = [&] (isl_set *points) {
    dependence_graph some = band;
    some.stmts.front ().domain = isl_set_coalesce (points);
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

/* Builds one candidate for a band whose innermost loop has been chosen.  */
class cache_tiler
{
public:
  cache_tiler (const dependence_graph &band, const ast_context &where,
               unsigned inner)
      : m_nest (band, where), m_env (*where.env),
        m_main (dominant (band.stmts)), m_inner (inner)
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
  candidates finish ();

private:
  std::int64_t bytes_per_point () const;
  void skew (unsigned dimension, unsigned by);

  nest m_nest;
  const environment &m_env;
  const poly_stmt &m_main;
  unsigned m_inner;
  /* The loops inside a tile, outermost first.  */
  std::vector<unsigned> m_order;
  candidate m_result;
};

/* The memory that each iteration of the inner loop moves on by.  */
std::int64_t
cache_tiler::bytes_per_point () const
{
  std::set<const array *> seen;
  std::int64_t bytes = 0;
  for (const poly_stmt &stmt : m_nest.inside.stmts)
    for (const reference *place : stmt.references ())
      if (is_full_dimensional (stmt) && place->moves_with (m_inner)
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
  for (poly_stmt &stmt : m_nest.inside.stmts)
    stmt.change_coordinates (old);
  for (dependence &edge : m_nest.inside.dependences)
    edge.pairs = isl_map_preimage_range_multi_aff (
        isl_map_preimage_domain_multi_aff (edge.pairs.release (), old.copy ()),
        old.copy ());
}

/* Each row of a strip runs one step behind the row above, if it depends on
   that, so that the processor always has several chains to work on.  These
   are the times at which the cells of three rows are computed:

     1 2 3 4 5 6
     2 3 4 5 6 7
     3 4 5 6 7 8

   Floating-point operations take longer, so more rows are needed to hide
   them.  */
void
cache_tiler::interleave_rows ()
{
  const int rows = m_main.write ().type ().is_floating () ? 8 : 6;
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
  m_result.note ("interleaved rows");
  m_result.steps
      = m_order.size () == 2 && m_nest.inside.stmts.size () == 1
            ? scan_jammed (m_nest.inside, row, strip, rows, m_nest.where)
            : scan_band (m_nest.inside, m_order, m_nest.where,
                         loop_kind::brief);
}

/* An access that jumps along the inner loop is dense along another, ACROSS.
   Tiles over the two use up each of its cache lines.  Returns false, having
   done nothing, if there is no such loop.  */
bool
cache_tiler::tile_jumps ()
{
  const reference *jumping = nullptr;
  unsigned across = 0;
  for (const poly_stmt &stmt : m_nest.inside.stmts)
    for (const reference *place : stmt.references ())
      for (unsigned d : m_order)
        if (is_full_dimensional (stmt) && place->is_in_memory ()
            && place->jumps_along (m_inner) && place->moves_with (d)
            && !place->jumps_along (d))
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
  m_nest.add_strips (across, m_env.tile_side (256));
  m_nest.add_strips (m_inner, m_env.tile_side (256));
  m_nest.add_strips (across, m_env.tile_side (64));
  m_nest.add_strips (m_inner, m_env.tile_side (256));
  for (unsigned d = 0; d < place.target->rank; d++)
    if (isl::aff subscript = isl_multi_aff_get_at (place.subscripts.get (), d);
        isl_aff_involves_dims (subscript.get (), isl_dim_in, m_inner, 1))
      m_nest.allow_for (
          { unsigned (place.target
                      - m_nest.where.symbols->model ().arrays.data ()),
            d, m_env.tile_side (8) });
  m_result.note ("cache tiles");
  return true;
}

/* Tiles whose data fills half a cache, with rows long enough for vectors.  */
void
cache_tiler::tile_for_reuse (bool is_time_loop)
{
  unsigned depth = m_order.size ();
  std::int64_t point = bytes_per_point ();
  std::int64_t points
      = (depth == 2 ? m_env.target.l1_cache_bytes : m_env.target.l2_cache_bytes)
        / 2 / point;
  std::int64_t row = depth == 2 ? points : std::int64_t (512);
  row -= row % 16;
  std::int64_t side = std::max<std::int64_t> (
      std::pow (double (points) / row, 1.0 / std::max (depth - 2, 1u)), 4);
  /* Skewing leaves little of a narrower tile for the next step to reuse.  */
  if (is_time_loop)
    side = std::max<std::int64_t> (side, 16);
  for (unsigned d : m_order)
    m_nest.add_strips (d, m_env.tile_side (d == m_inner ? row
                                           : depth == 2 ? 64
                                                        : side));
  m_result.note (is_time_loop ? "time tiles" : "cache tiles");
}

void
cache_tiler::interchange ()
{
  m_result.note (m_inner + 1 == m_order.size () ? "distribution"
                                                : "interchange");
  if (m_nest.where.wants_threads)
    m_nest.add_loop (m_order.front ());
}

candidates
cache_tiler::finish ()
{
  if (m_result.steps.empty ())
    m_result.steps = scan_band (m_nest.inside, m_order, m_nest.where);
  return { m_nest.around (std::move (m_result)) };
}

} // namespace

candidates
tile_for_caches (problem &given)
{
  if (!given.band ())
    return given.decline (has_unexpanded_temporary (given.source.stmts)
                              ? "a scalar ties the statements together"
                              : "dependences fix the order of the loops");
  const dependence_graph &band = *given.band (), &source = given.source;
  unsigned inner = depth_of (band.stmts) - 1;
  const unsigned calls = calls_per_iteration (source.stmts, inner);
  auto adds_calls = [&] (unsigned d) {
    return calls_per_iteration (band.stmts, d) > calls;
  };
  /* A tie goes to the later dimension, which is nearer to the order of the
     source.  */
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
  if (left.tests > before.tests)
    return given.decline ("a test would move into the inner loop");
  if (adds_calls (inner))
    return given.decline ("a call would be made more often");

  /* Statements that cannot share one good order may each have their own inside
     the outer loop.  */
  if (left.cost () > 0 && depth_of (band.stmts) > 2
      && (is_time_loop || band.stmts.size () > 1)
      && common_loops (source.stmts) > 0)
    return given.decline ("no one order suits all the statements");

  cache_tiler tiler (band, given.where, inner);
  /* A chain of integer operations is slow only if it is long.  */
  const poly_stmt &main = dominant (band.stmts);
  bool has_long_chain = left.chains > 0 && band.stmts.size () == 1
                        && !main.guard && main.nodes.size () >= 10;
  if ((left.slow_chains > 0 || (has_long_chain && left.jumps == 0))
      && !adds_calls (tiler.next_to_inner ()))
    tiler.interleave_rows ();
  else if (left.jumps == 0 || !tiler.tile_jumps ())
    {
      /* A chain is slower than memory, so the cache would not help it.  */
      bool reuses
          = left.chains == 0
            && (is_time_loop || rereads_matrix (dominant (source.stmts)));
      if (!reuses && !is_better)
        return given.decline (
            left.cost () == 0
                ? "the inner loop already walks memory in order"
                : "no other inner loop has fewer jumps or dependences");
      if (reuses)
        tiler.tile_for_reuse (is_time_loop);
      if (is_better)
        tiler.interchange ();
    }
  return tiler.finish ();
}

} // namespace peepx::loops
