/* The outliner's costs on AArch64.  */

#include "support/gcc.h"

#include "outline/gimple/targets/addressing.h"
#include "outline/gimple/targets/costs.h"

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
  costs.moves_blocks_unaligned = !STRICT_ALIGNMENT;
  costs.selects_words = costs.compares_words = true;
  costs.unwind_entry = 32;
}

addressing
current_addressing ()
{
  addressing model;
  model.reaches_local_symbols = aarch64_cmodel != AARCH64_CMODEL_LARGE;
  model.may_read_text = model.may_call_indirectly = true;
  /* adrp reaches 4 GiB either way, which a distance of 32 bits does not.  */
  model.address_bytes = POINTER_SIZE_UNITS;
  model.veneers_need_landing_pad = true;
  return model;
}

} // namespace peepx::outline
