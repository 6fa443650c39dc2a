/* The outliner's costs on a back end that nobody has measured: those of a
   typical RISC with short instructions.  */

#include "support/gcc.h"

#include "outline/gimple/targets/addressing.h"
#include "outline/gimple/targets/costs.h"

namespace peepx::outline
{

void
describe_target (target_costs &costs)
{
  costs.set_weights ({
#include "outline/gimple/targets/riscv.def"
  });
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    costs.argument_registers
        += FUNCTION_ARG_REGNO_P (regno)
           && TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], regno);
  costs.saved_registers = 8;
  costs.unwind_entry = 32;
}

/* Many such back ends keep code in a memory of its own, or point to functions
   through descriptors.  */
addressing
current_addressing ()
{
  return {};
}

} // namespace peepx::outline
