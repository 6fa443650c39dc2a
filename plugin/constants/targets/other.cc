/* A target whose sizes are not known.  The pass leaves its code alone.  */

#include "constants/targets/target.h"

namespace peepx::constants
{

target_traits
traits ()
{
  target_traits found;
  found.is_known = false;
  return found;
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

int
literal_bytes (const_rtx)
{
  return 0;
}

} // namespace peepx::constants
