/* The outliner's costs on RISC-V, as fitted to RV64GC.  */

#include "support/gcc.h"

#include "outline/gimple/costs.h"

namespace peepx::outline
{

void
describe_target (target_costs &costs)
{
  costs.set_weights ({
#include "outline/gimple/targets/riscv.def"
  });
  costs.argument_registers = TARGET_RVE ? 6 : 8;
  costs.saved_registers = TARGET_RVE ? 2 : 12;
  costs.can_pass_reals = true;
  costs.cannot_unwind_bare_call = TARGET_SAVE_RESTORE;
  costs.unwind_entry = 32;
}

} // namespace peepx::outline
