/* The outliner's costs on RISC-V, as fitted to RV64GC.  */

#include "support/gcc.h"

#include "outline/gimple/targets/addressing.h"
#include "outline/gimple/targets/costs.h"
#include "support/environment.h"

namespace peepx::outline
{
namespace
{

/* On RV64 an absolute address reaches only 2 GiB, and memory often begins just
   there.  Firmware that names no variable links there all the same.  */
bool
lies_in_low_memory ()
{
  if (!is_firmware ())
    return true;
  varpool_node *variable;
  FOR_EACH_VARIABLE (variable)
  if (variable->referred_to_p ())
    return true;
  return false;
}

} // namespace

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
  costs.compares_words = true;
  costs.unwind_entry = 32;
}

addressing
current_addressing ()
{
  addressing model;
  model.is_absolute = !flag_pic && riscv_cmodel == CM_MEDLOW;
  model.reaches_local_symbols
      = flag_pic || riscv_cmodel == CM_MEDANY
        || (model.is_absolute && (!TARGET_64BIT || lies_in_low_memory ()));
  model.saves_by_library = target_flags & MASK_SAVE_RESTORE;
  model.may_read_text = model.may_call_indirectly = true;
  model.address_bytes = 4;
#ifndef LINK_EH_SPEC
  /* The configurations for an operating system define that.  */
  model.is_static_image = !flag_pic && flag_cf_protection == CF_NONE;
#endif
  return model;
}

} // namespace peepx::outline
