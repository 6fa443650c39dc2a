/* The outliner's costs on AArch64.  */

#include "support/gcc.h"

#include "outline/gimple/costs.h"

namespace peepx::outline
{

void
describe_target (target_costs &costs)
{
  costs.set_weights ({
#include "outline/gimple/targets/aarch64.def"
  });
  costs.argument_registers = 8;
  costs.saved_registers = 10;
  costs.can_pass_reals = TARGET_FLOAT;
  costs.unwind_entry = 32;
}

} // namespace peepx::outline
