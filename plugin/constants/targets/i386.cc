/* x86.  GCC's lengths are close, and a jump is short if a signed byte spans
   it.  */

#include "constants/targets/target.h"

namespace peepx::constants
{

bool
knows_target ()
{
  return true;
}

int
bytes_of (rtx_insn *insn, bool)
{
  /* GCC's lengths leave out the address of a direct call.  */
  return CALL_P (insn) ? 5 : get_attr_min_length (insn);
}

reach
jump_forms ()
{
  return { { { { 2, -124, 127 }, { 5 } } } };
}

reach
branch_forms (rtx_insn *)
{
  return { { { { 2, -124, 127 }, { 6 } } } };
}

/* Tables lie apart from the code.  */
reach
table_forms (int)
{
  return {};
}

bool
has_literal_pools ()
{
  return false;
}

int
literal_bytes (const_rtx)
{
  return 0;
}

bool
has_hidden_flags ()
{
  return false;
}

} // namespace peepx::constants
