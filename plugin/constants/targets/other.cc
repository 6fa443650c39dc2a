/* A target whose sizes are not known.  The pass leaves its code alone.  */

#include "constants/targets/target.h"

namespace peepx::constants
{

bool
knows_target ()
{
  return false;
}

int
bytes_of (rtx_insn *, bool)
{
  return 0;
}

reach
jump_forms ()
{
  return {};
}

reach
branch_forms (rtx_insn *)
{
  return {};
}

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
