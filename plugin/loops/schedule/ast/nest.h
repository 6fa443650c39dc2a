/* Builds loops around a group of statements, from the outside in.

     nest tiles (band, where);             for I in strips of 64
     tiles.add_strips (0, 64);               for J in strips of 512
     tiles.add_strips (1, 512);                the points of I and J
     tiles.around (scan of tiles.inside)

   Each loop takes its bounds from the domains, which it then narrows to one of
   its iterations.  So what is inside is again a group, in the same coordinates,
   for any tactic to take.  The first loop that is parallel runs on threads, if
   they are wanted.  */

#pragma once

#include "loops/schedule/analysis/dependences.h"
#include "loops/schedule/ast/context.h"

namespace peepx::loops
{

/* Both are included.  */
struct bounds
{
  index_expr low, high;
};

/* The bounds that the constraints of SET, which has one dimension and no
   division, put on that dimension.  */
std::optional<bounds> bounds_of (symbol_table &symbols,
                                 const isl::basic_set &set);

/* How many points a box with SIDES has, counting no side beyond LONGEST and
   stopping at MOST, so that nothing overflows.  */
index_expr points_in (const std::vector<bounds> &sides, std::int64_t longest,
                      std::int64_t most);

/* The points of DOMAIN whose DIMENSION lies in STRIP.  */
isl::set within (const symbol_table &symbols, const isl::set &domain,
                 unsigned dimension, span strip);

/* BODY inside LAYERS, which have no bodies of their own.  */
code inside_layers (const code &layers, code body);

/* Each method adds a loop inside the former ones and narrows the statements to
   one of its iterations.  No dependence may run backwards along its dimension.
 */
class nest
{
public:
  nest (dependence_graph inside, ast_context where)
      : inside (std::move (inside)), where (std::move (where))
  {
  }

  /* Returns the counter.  */
  symbol add_loop (unsigned dimension);
  /* See strips_step for SIZE and GRAIN.  */
  span add_strips (unsigned dimension, std::int64_t size,
                   std::int64_t grain = 0);
  /* Cuts all of WHOLE, a strip of DIMENSION, at the same places each time.  */
  span subdivide (unsigned dimension, span whole, std::int64_t size);
  /* Gives the latest strips another size where ROWS crowd the cache.  */
  void allow_for (crowded_rows rows)
  {
    std::get<strips_step> (m_layers.back ().action).crowding = rows;
  }
  /* Puts STEP before whatever is added later.  */
  void add_step (const step &step)
  {
    m_layers.push_back (step);
    where.layers.push_back (step);
  }
  /* Puts the loops around the code of BODY.  */
  candidate around (candidate body) const;

  /* What the loops so far leave to be done, and where.  */
  dependence_graph inside;
  ast_context where;

private:
  bounds range (unsigned dimension, const std::vector<symbol> &bound);
  std::optional<index_expr> takes_threads (unsigned dimension);
  void assume_at_most (symbol low, symbol high);
  index_expr has_work_for_a_team ();

  /* Outermost first, each still without its body.  */
  code m_layers;
  bool m_has_threads = false;
};

} // namespace peepx::loops
