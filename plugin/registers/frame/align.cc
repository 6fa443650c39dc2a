/* The short instructions that form an address in the frame count in words.  A
   byte at an odd offset takes a long one, or on Thumb-1 up to three:

     movs r3, #22
     add  r2, sp, #48      =>     add r3, sp, #68
     adds r3, r3, r2  */

#include "registers/frame/align.h"

#include "registers/targets/target.h"
#include "support/remarks.h"

namespace peepx::registers
{
namespace
{

constexpr unsigned reach_bits = 32;

/* Each costs up to three bytes of stack.  */
constexpr size_t max_aligned = 4;

} // namespace

void
align_small_locals ()
{
  if (!processor::likes_aligned_locals () || flag_conserve_stack)
    return;
  std::vector<tree> found;
  unsigned i;
  tree each;
  FOR_EACH_LOCAL_DECL (cfun, i, each)
    if (VAR_P (each) && !is_global_var (each) && TREE_ADDRESSABLE (each)
        && !DECL_USER_ALIGN (each) && !DECL_HAS_VALUE_EXPR_P (each)
        && DECL_ALIGN (each) < reach_bits && found.size () < max_aligned)
      found.push_back (each);
  if (found.empty ()
      || !claim_change (pass_id::registers, current_function_decl,
                        UNKNOWN_LOCATION))
    return;
  for (tree variable : found)
    SET_DECL_ALIGN (variable, reach_bits);
  remark_done (pass_id::registers, current_function_decl, UNKNOWN_LOCATION,
               "aligned small variables in the frame");
}

} // namespace peepx::registers
