/* AArch64.  Every instruction takes four bytes, and every branch reaches far
   enough.  */

#include "constants/targets/target.h"

namespace peepx::constants
{

target_traits
traits ()
{
  return {};
}

int
bytes_of (rtx_insn *insn, bool)
{
  return get_attr_min_length (insn);
}

reach
jump_forms ()
{
  return { { { { 4 } } } };
}

reach
branch_forms (rtx_insn *)
{
  return jump_forms ();
}

/* Tables lie apart from the code.  */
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
