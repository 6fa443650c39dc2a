/* Builds loops around a group of tasks, from the outside in.  */

#pragma once

#include "loops/schedule/dependences.h"
#include "loops/schedule/symbols.h"

namespace peepx::loops
{

/* The place in the scheduled code where a group will run.  */
struct site
{
  symbol_table *symbols = nullptr;
  /* What holds there of the parameters and of the symbols bound so far.  */
  isl::set context;
  /* The next parallel loop should run on threads.  */
  bool wants_threads = false;
  /* Taken by the temporaries of enclosing tiles.  */
  unsigned scratch_bytes = 0;
  /* The tasks are a strip of several nests, taken in turn.  */
  bool is_fused = false;
  /* The inner loops of a sum are known not to fit in the panel.  */
  bool has_long_window = false;
};

/* Code for a group, and what it is good for.  */
struct outcome
{
  code steps;
  /* The parameters for which it beats the source; null if it never does.  */
  isl::set worthwhile;
  std::vector<std::string> notes;
  unsigned panel_bytes = 0, scratch_bytes = 0;

  /* Adds LATER, to run afterwards.  */
  void add (outcome later);
  void note (const std::string &what);
};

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

/* The parameters for which DOMAIN reaches at least LEAST[D] values along each
   dimension D, and at least TOTAL along all of them together.  */
isl::set large_enough (const symbol_table &symbols, const isl::set &domain,
                       const std::vector<std::int64_t> &least,
                       std::int64_t total = 0);

/* Each method adds a loop inside the former ones and narrows the tasks to one
   of its iterations.  No dependence may run backwards along its dimension.  */
class nest
{
public:
  nest (graph inside, site where)
      : inside (std::move (inside)), where (std::move (where))
  {
  }

  symbol add_loop (unsigned dimension);
  /* See strips_step for SIZE, GRAIN and WEIGHT.  */
  span add_strips (unsigned dimension, std::int64_t size,
                   std::int64_t grain = 0,
                   index_expr weight = index_expr::constant (1));
  /* Cuts all of WHOLE, a strip of DIMENSION, at the same places each time.  */
  span subdivide (unsigned dimension, span whole, std::int64_t size);
  /* Gives the latest strips another size where ROWS crowd the cache.  */
  void allow_for (crowded_rows rows)
  {
    std::get<strips_step> (m_layers.back ().action).crowding = rows;
  }
  /* Puts STEP before whatever is added later.  */
  void add_step (step step) { m_layers.push_back (std::move (step)); }
  /* Puts the loops around the code of BODY.  */
  outcome around (outcome body) const;

  graph inside;
  site where;

private:
  bounds range (unsigned dimension, const std::vector<symbol> &bound);
  std::optional<index_expr> takes_threads (unsigned dimension);
  void assume_at_most (symbol low, symbol high);
  index_expr has_work_for_a_team ();

  code m_layers;
  bool m_has_threads = false;
};

} // namespace peepx::loops
