/* The allocator may take an address from a note, so notes count too.  */

#include "registers/frame/survey.h"

namespace peepx::registers
{

frame_survey
survey_frame ()
{
  frame_survey found
      = { maybe_ne (get_frame_size (), 0),
          cfun->stdarg || maybe_ne (crtl->args.pretend_args_size, 0) };
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn))
      for (const_rtx x : { PATTERN (insn), find_reg_equal_equiv_note (insn) })
        if (x)
          {
            found.reaches_arguments |= reg_mentioned_p (arg_pointer_rtx, x);
            found.has_locals |= reg_mentioned_p (frame_pointer_rtx, x);
          }
  return found;
}

} // namespace peepx::registers
