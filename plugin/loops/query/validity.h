/* Whether a loop could be part of a SCoP, judged by its shape and its side
   effects alone.  */

#pragma once

#include "loops/refusal.h"
#include "support/gcc.h"

namespace peepx::loops
{

/* Why STMT cannot be part of a SCoP; or nothing.  */
std::optional<refusal> statement_refusal (gimple *stmt);

/* Why BB cannot be part of a SCoP: it calls, is volatile, may throw or leaves
   by an abnormal edge.  Nothing if it can.  */
std::optional<refusal> block_refusal (basic_block bb);

/* Judges each loop once, so asking about every loop of a function takes linear
   time.  The answers are those for the function as it was when first asked.
   Needs dominators.  */
class loop_validator
{
public:
  /* Why LOOP, with all that it holds, cannot be part of a SCoP; or nothing.  */
  const std::optional<refusal> &refusal_of (loop_p loop);

private:
  std::optional<refusal> examine (loop_p loop);

  /* By the number of the loop.  */
  std::map<int, std::optional<refusal>> m_refusals;
};

} // namespace peepx::loops
