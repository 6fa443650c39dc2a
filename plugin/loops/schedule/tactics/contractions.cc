/* Register tiles for whole sums, from their first value to their last use.

     for (x...) for (o...) {               for each tile of rows X, lanes O
       t = bias[o];                          t[X][O] = bias[O], in registers
       for (u...) for (z...)                 for (u...) for (z...)
         t += in[x + u][z] * w[o][u][z];       t[X][O] += in[X + u][z]
       out[x][o] = max (t, 0);                            * w[O][u][z];
     }                                       out[X][O] = max (t[X][O], 0);

   Unlike the tiles of register-tiles.cc these need no band, so the sum may run
   over several loops, and they need no buffer.  But no cell may depend on
   another.  contraction-tile.h shows the loops around the tile.  */

#include "loops/schedule/contractions/tile.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{
namespace
{

/* A start, a sum and a few steps after it.  */
constexpr std::size_t most_clusters = 5;

/* A plain sum in memory is served better by a band, whose tiles cut it into
   pieces that suit the caches, unless a bound takes a division.  */
bool
is_beyond_bands (const environment &env, const contraction &whole)
{
  const poly_stmt &update = whole.update;
  return whole.terms.size () > 1 || whole.shares_elements
         || isl_set_involves_locals (update.domain.get ()) == isl_bool_true
         || (whole.free.size () > 1
             && (update.write ().is_unexpanded () || env.buffer_bytes == 0))
         || std::any_of (update.reads.begin (), update.reads.end (),
                         [&] (const reference &read) {
                           return read.type ().is_integral ()
                                  && read.element_bytes ()
                                         < update.write ().element_bytes ();
                         });
}

candidates
tile_clusters (const problem &given, std::size_t count)
{
  std::vector<unsigned> positions;
  for (std::size_t at = 0; at < count; at++)
    positions.insert (positions.end (), given.clusters[at].begin (),
                      given.clusters[at].end ());
  std::sort (positions.begin (), positions.end ());
  group stmts;
  for (unsigned position : positions)
    stmts.push_back (given.whole.stmts[position]);
  if (dominant (stmts).is_border)
    return {};
  const std::optional<contraction> whole = find_contraction (stmts);
  if (!whole || !is_beyond_bands (*given.where.env, *whole))
    return {};
  candidates found;
  for (const contraction_layout &layout : layouts_of (*given.where.env, *whole))
    if (auto one = tile_contraction (*whole, layout, given.where))
      {
        one->clusters = count;
        found.push_back (std::move (*one));
      }
  return found;
}

} // namespace

candidates
tile_contractions (problem &given)
{
  for (std::size_t count = std::min (given.clusters.size (), most_clusters);
       count > 0; count--)
    if (candidates found = tile_clusters (given, count); !found.empty ())
      return found;
  return {};
}

} // namespace peepx::loops
