/* The body of an innermost loop as GCC's passes will leave it: one graph, in
   which each value is computed once and a cell that was just stored is not
   loaded again.

     t = a[i] * 2;                    v0 = load a[i]     v3 = load s
     b[i] = t;                        v1 = v0 * 2        v4 = v3 + v1
     s += a[i] * 2;                   store b[i], v1     store s, v4

   Here v3 is carried: it is what the previous iteration stored.  */

#pragma once

#include "loops/schedule/cost/address.h"
#include "loops/schedule/machine.h"

namespace peepx::loops
{

/* An assignment, with what its coordinates stand for.  */
struct instance
{
  const assignment *what = nullptr;
  substitution known;
};

/* What the coordinates of RUN stand for, added to KNOWN.  */
instance instance_of (const run_step &run, const substitution &known);

struct loop_body
{
  struct value
  {
    /* For a read, the cell.  */
    std::optional<address> place;
    /* It changes from one iteration to the next.  */
    bool moves = false;
    /* For a read: the store that wrote its cell, and how many iterations ago.
     */
    std::optional<unsigned> carried_from = {};
    unsigned distance = 0;
    /* It is computed only where a guard holds that moves.  */
    bool is_guarded = false;
  };

  struct store
  {
    address place;
    unsigned value = 0;
    /* It is made only where a guard holds that moves.  */
    bool is_guarded = false;
  };

  /* Operands are positions in this list.  */
  std::vector<node> nodes;
  /* By node.  */
  std::vector<value> values;
  /* The last to each cell.  */
  std::vector<store> stores;
  /* The guards that move.  */
  std::vector<unsigned> guards;
};

/* The graph of INSTANCES, in a loop over COUNTER.  Without one, all of them
   count as moving.  A call that sets errno does too, unless the generator
   HOISTS_CALLS.  */
loop_body body_of (const scop &model, const std::vector<instance> &instances,
                   std::optional<symbol> counter, bool hoists_calls = false);

/* The cycles that each iteration of BODY adds to its longest chain of carried
   values, given the LATENCIES of its nodes.  */
double chain_latency (const loop_body &body,
                      const std::vector<double> &latencies);

} // namespace peepx::loops
