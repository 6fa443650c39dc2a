/* x86.  GCC's lengths are close, and a jump is short if a signed byte spans
   it.  */

#include "constants/targets/target.h"

namespace peepx::constants
{

target_traits
traits ()
{
  target_traits found;
  /* Linux's objtool reads the tables.  */
  found.has_wide_tables = TARGET_64BIT && ix86_cmodel != CM_KERNEL;
  return found;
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

int
literal_bytes (const_rtx)
{
  return 0;
}

} // namespace peepx::constants
