/* The outliner's costs on x86.  */

#include "support/gcc.h"

#include "outline/gimple/costs.h"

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
  costs.unwind_entry = 32;
}

} // namespace peepx::outline
