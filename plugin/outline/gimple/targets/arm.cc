/* The outliner's costs on Arm, as fitted to Thumb-2.  */

#include "support/gcc.h"

#include "outline/gimple/targets/addressing.h"
#include "outline/gimple/targets/costs.h"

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
  costs.selects_words = costs.compares_words = !TARGET_THUMB1;
  costs.unwind_entry = 8;
}

addressing
current_addressing ()
{
  addressing model;
  model.reaches_local_symbols
      = !TARGET_FDPIC && (!flag_pic || arm_pic_data_is_text_relative);
  model.may_read_text = !target_pure_code && !target_slow_flash_data;
  /* Before blx, Thumb code calls through a register with libgcc's help.  */
  model.may_call_indirectly = arm_arch5t || !TARGET_THUMB;
  model.is_absolute = !flag_pic;
  model.has_got_entries_for_comdats = flag_pic;
  model.address_bytes = 4;
  /* An M-profile core runs only Thumb code, so the bit can be set blindly. From
     Armv8.1-M on it may want landing pads.  */
  model.code_address_bit = !arm_arch_notm;
  model.is_static_image = !arm_arch_notm && !flag_pic && !arm_arch8_1m_main;
  model.veneers_need_landing_pad = true;
  model.short_call_attribute = TARGET_LONG_CALLS ? "short_call" : nullptr;
  return model;
}

} // namespace peepx::outline
