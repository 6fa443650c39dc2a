/* AArch64.  Every instruction takes four bytes, and every branch reaches far
   enough.  */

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
