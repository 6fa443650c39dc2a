/* When each block and edge of a region runs, as plain data. extract/domains/
   fills it in, block by block; all else only reads it.

     for (i = 0; i < n; i++)       domain                guard
       if (i > 3)                  { [i] : 0 <= i < n }
         if (a[i] > 0)             { [i] : 3 < i < n }
           b[i] = 1;               { [i] : 3 < i < n }   a[i] > 0 is true  */

#pragma once

#include "loops/extract/context/graph.h"
#include "loops/extract/context/polynomial.h"
#include "loops/scop/isl.h"

namespace peepx::loops::modelling
{

/* A branch on data, and the way it went.  */
struct outcome
{
  gcond *test;
  bool is_true;

  bool operator== (const outcome &other) const
  {
    return test == other.test && is_true == other.is_true;
  }
};

/* Holds when all the outcomes of any one alternative do; always, if empty.  */
using data_guard = std::vector<std::vector<outcome>>;

/* Holds where both A and B do.  */
data_guard conjunction (const data_guard &a, const data_guard &b);

/* A block or edge runs at the points of DOMAIN where GUARD holds.  DOMAIN has
   a dimension for each loop of the region around it.  */
struct execution
{
  isl::set domain;
  data_guard guard = {};
};

/* A place in the region at which a statement of the model can stand.  */
struct site
{
  /* Rises along the source text.  */
  unsigned order = 0;
  loop_p loop = nullptr;
  /* All that dominates this block has run.  */
  basic_block block = nullptr;
  execution runs;
};

/* What is known of one loop of the region.  */
struct loop_model
{
  /* The iterator is START on the first trip, and moves by DIRECTION, 1 or
     -1.  */
  symbol_id iterator = 0;
  polynomial start;
  int direction = 1;
  /* The iterator when the loop is left, provided that is not before START.
     Known only where a single bound ends the loop.  */
  std::optional<polynomial> last;
  edge exit = nullptr;
  /* Nothing happens between the exit test and the next iteration, as in a
     do-while loop.  */
  bool is_tested_last = false;
  /* When the loop is entered.  The domain is null until it has been
     reached.  */
  execution entry;
  /* The points that pass the exit test; null until that has been modelled.  */
  isl::set body;
  /* The points at which this loop and all around it have just begun.  */
  isl::set first;

  /* How many trips have been completed.  */
  polynomial trips () const
  {
    return (polynomial::of (iterator) - start) * direction;
  }
};

/* Bounds are found from values and values from bounds, so the table is also
   read while it is being filled in.  Each member says what it needs.  */
class domain_table
{
public:
  domain_table (const region_graph &graph, isl_ctx *ctx);

  /* Whether the walk through the region has got as far as BB.  */
  bool has_reached (basic_block bb) const
  {
    return m_block_runs.count (bb) != 0;
  }
  /* These need the block to have been reached, and the edge's source left.  */
  const execution &runs (basic_block bb) const { return m_block_runs.at (bb); }
  const execution &runs (edge e) const { return m_edge_runs.at (e); }
  /* Covers the points at which BB runs, even if it has not been reached yet.
     Null if BB is in the loop whose exit test is being modelled.  */
  isl::set domain_of (basic_block bb) const;
  /* Every loop of the region has a model, which may still be blank.  */
  const loop_model &model_of (const class loop *loop) const
  {
    return m_loops.at (loop->num);
  }

  /* Whether branches on data alone decide by which edge BB is entered, so that
     its PHIs merely select.  All its edges must have their domains.  */
  bool is_chosen_by_data (basic_block bb) const;

  /* A PHI stands at the start of its block.  */
  site site_of (gimple *stmt) const;
  /* Where PHI takes its argument for the edge E.  */
  site site_of (gphi *phi, edge e) const;
  site site_after (loop_p loop) const;
  /* Where values that are used after the region are handed over.  */
  site final_site () const;

  void set (basic_block bb, const execution &when) { m_block_runs[bb] = when; }
  void set (edge e, const execution &when) { m_edge_runs[e] = when; }
  loop_model &model_of (const class loop *loop)
  {
    return m_loops.at (loop->num);
  }

  /* Every block has been reached.  */
  bool is_complete = false;

private:
  /* The one point of a space without dimensions: code that runs once.  */
  isl::set once () const;

  const region_graph &m_graph;
  isl_ctx *m_ctx;
  std::map<const_basic_block, execution> m_block_runs;
  std::map<const_edge, execution> m_edge_runs;
  /* By the number of the loop.  */
  std::map<int, loop_model> m_loops;
};

} // namespace peepx::loops::modelling
