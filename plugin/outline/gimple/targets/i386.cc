/* The outliner's costs on x86.  */

#include "support/gcc.h"

#include "outline/gimple/targets/addressing.h"
#include "outline/gimple/targets/costs.h"

namespace peepx::outline
{

void
describe_target (target_costs &costs)
{
  costs.set_weights ({
#include "outline/gimple/targets/i386.def"
  });
  costs.argument_registers = TARGET_64BIT ? 6 : 0;
  costs.saved_registers = TARGET_64BIT ? 6 : 4;
  /* The x87 would change a signalling NaN that merely passes through it.  */
  costs.can_pass_reals = TARGET_64BIT && TARGET_SSE2;
  costs.moves_blocks_unaligned = costs.divides_words = true;
  costs.selects_words = TARGET_CMOVE;
  costs.compares_words = true;
  costs.unwind_entry = 32;
}

addressing
current_addressing ()
{
  addressing model;
  model.is_kernel_code = ix86_cmodel == CM_KERNEL;
  /* 32-bit position-independent code finds its data through the GOT.  */
  model.reaches_local_symbols
      = TARGET_64BIT ? ix86_cmodel == CM_SMALL || ix86_cmodel == CM_SMALL_PIC
                           || model.is_kernel_code
                     : !flag_pic;
  /* objtool decodes all of a kernel's text.  */
  model.may_read_text = !model.is_kernel_code;
  /* A retpoline is a routine, and with manual landing pads a callee has none.
   */
  model.may_call_indirectly
      = ix86_indirect_branch == indirect_branch_keep && !flag_manual_endbr;
  model.is_absolute = !TARGET_64BIT;
  model.address_bytes = 4;
  return model;
}

} // namespace peepx::outline
