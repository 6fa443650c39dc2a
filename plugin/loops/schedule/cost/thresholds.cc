#include "loops/schedule/cost/thresholds.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

/* EACH along all of DEPTH dimensions.  */
threshold
cube (unsigned depth, std::int64_t each, std::int64_t total = 0)
{
  return { std::vector<std::int64_t> (depth, each), total };
}

/* Sizes at which even partial or shallow tiles beat the source.  A row of a
   tile costs as much for few lanes as for all, so the source's row must hold
   enough work to outweigh it.  */
void
add_thin_tiles (thresholds &all, unsigned depth, const tile_design &design)
{
  const roles &parts = design.parts;
  const unsigned width = design.shape.lanes ();
  auto add = [&] (unsigned row_tiles, unsigned lanes, unsigned depths) {
    threshold &thin = all.emplace_back (cube (depth, 0, 72));
    thin.least[*parts.row] = row_tiles * design.shape.rows;
    thin.least[*parts.lane] = lanes;
    thin.least[parts.depth] = depths;
  };
  add (3, 8, 8);
  add (8, 3, std::max (2 * width, 32u));
  /* GCC's own vectors do as well on a few long lines.  */
  if (*parts.lane + 1 != depth)
    add (8, std::max (width, 8u), 3);
}

} // namespace

/* The new inner loop must fill a few vectors, and the loop that it has
   displaced must really be one.  */
threshold
interchange_threshold (unsigned depth, unsigned inner)
{
  threshold result = cube (depth, 0, 64);
  result.least[inner] = 32;
  result.least[inner + 1 == depth ? inner - 1 : depth - 1] = 4;
  return result;
}

/* Each strip starts and ends with a triangle in plain loops, which only long
   rows make up for.  */
threshold
interleaving_threshold (unsigned depth, unsigned inner, unsigned row, int rows)
{
  threshold result = cube (depth, 0);
  result.least[row] = 2 * rows;
  result.least[inner] = 96;
  return result;
}

/* There must be a whole cache line across to make use of.  */
threshold
transposition_threshold (unsigned depth, unsigned inner, unsigned across,
                         unsigned element_bytes)
{
  threshold result = cube (depth, depth > 2 ? 8 : 0);
  result.least[across] = 64 / element_bytes;
  result.least[inner] = depth > 2 ? 48 : 512;
  return result;
}

/* One sweep must be several times the cache that the tiles are cut for.  */
threshold
reuse_threshold (const machine &target, unsigned depth, unsigned inner,
                 unsigned outer, std::int64_t point_bytes)
{
  const double points = 4.0 * target.l2_cache_bytes / point_bytes;
  const std::int64_t edge
      = depth == 2 ? target.l1_cache_bytes * 4 / point_bytes
                   : std::int64_t (std::pow (points, 1.0 / (depth - 1)));
  threshold result = cube (depth, edge / 2);
  result.least[outer] = 4;
  result.least[inner] = std::max<std::int64_t> (edge, 64);
  return result;
}

/* Each of the two halves must still fill vectors.  */
threshold
splitting_threshold (unsigned depth)
{
  threshold result = cube (depth, 2);
  result.least.back () = 48;
  return result;
}

threshold
unrolling_threshold (unsigned depth)
{
  threshold result = cube (depth, 0);
  result.least.back () = 64;
  return result;
}

/* A cube of that many instances, or a box that is not much flatter.  */
threshold
threads_threshold (unsigned depth)
{
  constexpr double instances = 1 << 17;
  const std::int64_t edge = std::pow (instances, 1.0 / depth);
  return cube (depth, edge / 2, edge * depth);
}

/* Fusion alone saves only trips to memory, so the array must be beyond all
   caches.  The machine does not say how large the last is.  */
threshold
fusion_threshold (const machine &target, const poly_stmt &main)
{
  const double cells
      = 32.0 * target.l2_cache_bytes / main.write ().element_bytes ();
  const std::int64_t edge = std::pow (cells, 1.0 / main.depth ());
  return cube (main.depth (), edge / 4, edge * main.depth ());
}

thresholds
register_tile_thresholds (const poly_stmt &main, const tile_design &design,
                          bool is_shared, bool is_skewed)
{
  const roles &parts = design.parts;
  const tile_shape &shape = design.shape;
  std::vector<std::int64_t> least (main.depth ());
  if (!parts.lane)
    {
      least[*parts.row] = shape.rows;
      least[parts.depth] = is_shared ? 80 : 32;
      return { threshold{ least } };
    }
  const bool is_adjacent = main.write ().is_contiguous_along (*parts.lane);
  if (!parts.row)
    {
      least[*parts.lane] = shape.lanes ()
                           * (is_shared   ? 8
                              : is_skewed ? 24
                                          : 2);
      least[parts.depth] = is_adjacent ? 4 : 32;
      return { threshold{ least, 96 } };
    }
  /* Diagonals and neighbouring statements are done by plain loops, and sums
     that are not side by side take a slow way in and out.  */
  const int scale = is_shared ? 3 : 1;
  const bool is_plain = !is_shared && is_adjacent;
  least[*parts.row] = shape.rows * scale;
  least[*parts.lane] = std::max (shape.lanes () / 2, 4u) * scale;
  least[parts.depth] = (is_adjacent ? 8 : 16) * scale;
  thresholds all = { threshold{ least, is_plain ? 30 : 48 * scale } };
  if (is_plain && !constant_extent (main.domain, *parts.lane))
    add_thin_tiles (all, main.depth (), design);
  return all;
}

threshold
nested_sums_threshold (const poly_stmt &only, const tile_design &design,
                       const std::vector<unsigned> &sums)
{
  threshold result = cube (only.depth (), 0, 40);
  result.least[*design.parts.row] = design.shape.rows;
  result.least[*design.parts.lane] = std::max (design.shape.lanes () / 2, 4u);
  for (unsigned d : sums)
    result.least[d] = d == sums.front () ? 1 : 3;
  return result;
}

/* A single loop here runs over the strips of a fusion, so each of its
   instances is a whole row.  */
std::int64_t
instances_for_a_team (const environment &env, unsigned depth)
{
  if (env.ignores_sizes)
    return 8;
  return depth == 1 ? 1 << 8 : depth == 2 ? 1 << 16 : 1 << 19;
}

} // namespace peepx::loops
