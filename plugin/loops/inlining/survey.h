/* Which calls would have to be inlined for a loop to be free of side effects,
   and what that would cost.  It only reads the functions.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* What some code would be like with its calls inlined, and theirs in turn.  */
struct inlined_shape
{
  /* Its own calls that need that.  */
  std::vector<gcall *> calls;
  /* By GCC's measure of size: that of the code, and how much of it is a second
     copy of a function.  */
  long size = 0;
  long growth = 0;
  /* The bytes of the callees' variables in memory.  */
  long frame_bytes = 0;
  /* The longest chain of loops.  */
  unsigned height = 0;
};

/* Looks at each callee once.  */
class call_survey
{
public:
  /* LOOP is in the current function, which has dominators.  Nothing if it would
   * still be refused.  */
  std::optional<inlined_shape> shape_of (loop_p loop);
  /* Whether CALL is to a function that was found fit to be inlined.  */
  bool is_helper (const gcall *call) const;

private:
  const std::optional<inlined_shape> &shape_of (cgraph_node *callee);
  bool add_block (basic_block bb, unsigned depth, inlined_shape &shape);
  bool add_call (gcall *call, unsigned depth, inlined_shape &shape);

  std::map<const cgraph_node *, std::optional<inlined_shape>> m_callees;
  /* How many callees are being looked at, one inside another.  */
  unsigned m_level = 0;
};

/* The most helpers that may lie between a loop and its statements.  */
inline constexpr unsigned most_helper_levels = 4;

} // namespace peepx::loops
