/* The outliner's costs on Arm, as fitted to Thumb-2.  */

#include "support/gcc.h"

#include "outline/gimple/costs.h"

namespace peepx::outline
{

void
describe_target (target_costs &costs)
{
  costs.set_weights ({
#include "outline/gimple/targets/arm.def"
  });
  costs.argument_registers = 4;
  costs.saved_registers = TARGET_THUMB1 ? 4 : 8;
  costs.can_pass_reals = !TARGET_GENERAL_REGS_ONLY;
  costs.code_address_bit = !arm_arch_notm;
  costs.unwind_entry = 8;
}

} // namespace peepx::outline
