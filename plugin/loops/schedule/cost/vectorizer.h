/* What GCC's vectorizer will make of an innermost loop.  */

#pragma once

#include "loops/schedule/cost/inner-loop.h"

namespace peepx::loops
{

/* Nothing if it will refuse the loop, whatever that would gain.  */
std::optional<inner_loop::mode> vector_mode (const machine &target,
                                             const scop &model,
                                             const loop_body &body,
                                             const loop_traits &traits);

/* Whether BODY also reaches the array of PLACE at some distance from PLACE that
   the compiler does not know.  */
bool may_meet_another (const loop_body &body, const address &place);

} // namespace peepx::loops
