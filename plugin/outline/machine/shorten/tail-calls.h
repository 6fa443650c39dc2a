/* Turns the last calls of a function into jumps, on a target where GCC makes no
   sibling calls because no jump reaches far enough.  That is Thumb-1.  The
   function must need its frame for nothing else, and loses it:

     push  {r4, lr}
     movs  r1, #5                movs  r1, #5
     bl    set_pin       =>      b     set_pin
     pop   {r4, pc}

   This works on a finished `program', just before it is written, and knows
   nothing of where routines will lie.  Whoever does know answers `in_reach':

   - For one unit, distances.h reads the answer from GCC's text.
   - The link step puts the callees of `last_calls' near their callers.

   Code only shrinks here, so an answer that was true before stays true, but for
   alignment.  A linker makes no veneer for such a jump.  */

#pragma once

#include <functional>

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* The places in FUNCTION's code of the calls that could become jumps.  It is
   all of its calls or none.  */
std::vector<size_t> last_calls (const program &unit, const routine &function);

/* The symbol that CALL names.  Empty for a call of a body, which has
   `operation::body' instead, and for one through a register.  */
std::string_view callee_of (const operation &call);

/* Whether a short jump from anywhere in CALLER reaches what CALL calls.  It is
   not asked about calls through a register.  */
using reach_test
    = std::function<bool (routine_id caller, const operation &call)>;

/* While it lives, hides the code of small functions that are likely to get tail
   calls.  The search would share their last call and return, which saves less
   and leaves no call to turn into a jump.  */
class hidden_wrappers
{
public:
  hidden_wrappers (program &unit, const reach_test &likely_in_reach);
  hidden_wrappers (const hidden_wrappers &) = delete;
  ~hidden_wrappers ();

private:
  program &unit;
  std::map<routine_id, std::vector<instruction>> hidden;
};

/* Makes all the jumps of the function ID, if each is IN_REACH and MAY_CHANGE
   then agrees.  Returns the bytes saved.  */
int make_tail_calls (program &unit, routine_id id, const reach_test &in_reach,
                     const std::function<bool ()> &may_change);

} // namespace peepx::machine
