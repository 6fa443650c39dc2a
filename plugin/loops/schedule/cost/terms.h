/* Turns each kind of step into a term of a price: a function from the values of
   the symbols to the cycles and the cache misses of one run of that step.

   A new kind of step needs a call operator here.  It can be made of `touch' for
   its accesses, footprints::spread for loops that are implicit in it, and
   `sequence' for steps inside it, as tile-terms.cc shows.  */

#pragma once

#include "loops/schedule/cost/inner-loop.h"
#include "loops/schedule/cost/traffic.h"

#include <functional>
#include <set>

namespace peepx::loops
{

struct estimate
{
  /* If all the data were in the first cache.  */
  double cycles = 0;
  misses fetched = {};

  void add (const estimate &more, double count = 1);
};

struct evaluation
{
  footprints touched;
  /* By symbol.  */
  std::vector<std::int64_t> values = {};
  /* By the counter of a loop, or the first symbol of a strip: how many
     iterations that loop has now.  */
  std::vector<double> trips = {};

  std::int64_t of (const index_expr &e) const { return e.evaluate (values); }
  double length (span strip) const
  {
    return values[strip.last] - values[strip.first] + 1;
  }
};

using term = std::function<estimate (evaluation &)>;

class term_builder
{
public:
  /* Adds to STREAMS those of the steps that it is given.  */
  term_builder (const machine &target, const scop &model, author by,
                std::vector<stream> &streams)
      : m_target (target), m_model (model), m_author (by), m_streams (streams)
  {
  }

  term sequence (const code &steps);

  term operator() (const run_step &run);
  term operator() (const branch_step &branch);
  term operator() (const loop_step &loop);
  term operator() (const strips_step &strips);
  term operator() (const reserve_step &) { return instructions (1); }
  term operator() (const new_panel_step &) { return instructions (8); }
  term operator() (const register_tile_step &tile);
  term operator() (const contraction_step &step);
  /* The price is that of a run that meets the requirement.  */
  term operator() (const requirement_step &required)
  {
    return sequence (required.tests);
  }
  term operator() (const lanes_step &strips);

private:
  term instructions (double count) const;
  /* Adds the streams of INSTANCES.  */
  stream_range touch (const std::vector<instance> &instances);
  /* Says that a loop over COUNTER is the next around the streams WHICH.  */
  void sweep (stream_range which, symbol counter);
  /* Says that the price differs with the value of each symbol in E.  */
  void depend_on (const index_expr &e);
  void depend_on_bounds (const index_expr &low, const index_expr &high,
                         bool is_shaping);
  stream_range since (unsigned begin) const
  {
    return { begin, unsigned (m_streams.size ()) };
  }

  bool flatten (const code &steps, substitution known, loop_traits &traits,
                std::vector<instance> &found) const;
  std::optional<term> innermost (const loop_step &loop);
  term as_written (const loop_step &loop);
  term or_still_rolled (const loop_step &loop, term unrolled);
  term shared_out (const std::optional<index_expr> &uses_threads, term alone);

  /* In lane-terms.cc.  */
  term one_strip (const lanes_step &strips, unsigned vectors);
  std::vector<term> terms_in_lanes (const code &steps);
  term straight_in_lanes (const code &runs, std::optional<symbol> counter);

  struct strip_of_lanes
  {
    const lanes_step *strips;
    unsigned vectors;
  };

  const machine &m_target;
  const scop &m_model;
  const author m_author;
  std::vector<stream> &m_streams;
  substitution m_known;
  /* Set while the steps in hand run in lanes.  */
  std::optional<strip_of_lanes> m_lanes;
  /* The symbols that shape the work inside their loops, as i does in a
     triangle.  One iteration stands for all those of the other loops.  */
  std::set<symbol> m_shaping;
};

} // namespace peepx::loops
