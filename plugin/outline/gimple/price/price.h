/* Stage 5, price: what a plan would save, and which plans to carry out.

   No instruction exists yet, so all is estimated, in tenths of a byte.  The
   weights of the target price the statements; this adds what a call brings with
   it.  For three copies of 40 bytes with two arguments, roughly:

       before     3 * 40                                     120
       after      3 * (call 5 + arguments 6)                  33
                  + body 40 + frame 4 + return 1              45     saves 42

   A copy counts only for what others would leave of it: the optimizers that are
   yet to run, and the machine outliner.  Otherwise this pass would take repeats
   that the machine outliner shares more cheaply, without an ABI call.  */

#pragma once

#include "outline/gimple/search/measures.h"
#include "outline/gimple/search/plan.h"

namespace peepx::outline
{

/* Fills in the savings and the body's cost of CLOSED, which a unifier with the
   counts SIZES has just given.  They err on the side of leaving code alone.  A
   copy that does not fit saves nothing.  */
void set_price (const listing &code, const measures &sizes, plan &closed);

/* What each copy of CLOSED is expected to save, without that caution.  This
   goes into remarks and the report, and decides nothing.  */
std::vector<cost> forecast (const listing &code, const measures &sizes,
                            const plan &closed);

} // namespace peepx::outline
