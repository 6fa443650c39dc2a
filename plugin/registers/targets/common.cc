/* What the targets have in common.  */

#include "registers/targets/target.h"

#include <insn-attr.h>

namespace peepx::registers::processor
{

int
stated_length (rtx_insn *insn)
{
  /* The attributes cache the operands, which may have changed.  */
  recog_data.insn = nullptr;
  return NONJUMP_INSN_P (insn) ? insn_default_length (insn) : 4;
}

} // namespace peepx::registers::processor
