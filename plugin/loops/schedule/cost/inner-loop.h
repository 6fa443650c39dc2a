/* The time of an innermost loop, as GCC will compile it: in vectors if its
   vectorizer can and would, and otherwise one iteration at a time.

     for (k...)                        32 iterations in 4 instructions, where
       sum += abs (x[k] - y[k]);       the target sums differences of bytes

   The source's loops and ours go through the same vectorizer, so one estimate
   serves both.  Where it has to guess, it favours the source.  */

#pragma once

#include "loops/schedule/cost/body.h"

namespace peepx::loops
{

/* Whose code is being priced.  */
enum class author
{
  source,
  scheduler
};

/* What is known of a loop besides its body.  */
struct loop_traits
{
  author by = author::scheduler;
  symbol counter = 0;
  loop_kind kind = loop_kind::plain;
  /* How many tests of the counter each iteration makes.  */
  unsigned tests = 0;
  /* GCC may take the terms of a sum of reals in any order.  */
  bool may_reassociate = false;
};

class inner_loop
{
public:
  inner_loop (const machine &target, const scop &model, const loop_body &body,
              const loop_traits &traits);

  double cycles (double trips) const;

  /* One way to run the iterations, LANES at a time.  */
  struct mode
  {
    unsigned lanes = 1;
    /* Of each step.  */
    double throughput = 0, instructions = 0, chain = 0;
    /* The instructions before and after the loop.  */
    double once = 0;
    /* The cycles that the loop takes however short it is.  */
    double least = 0;
  };

private:
  const machine *m_target;
  mode m_scalar;
  std::optional<mode> m_vector;
};

/* The cycles of BODY, which is in no loop of its own.  */
double straight_cycles (const machine &target, const loop_body &body);

} // namespace peepx::loops
