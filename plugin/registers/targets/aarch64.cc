/* AArch64 has one length of instruction, so there are only copies, loads of
   constants and saves to be rid of.  */

#include "registers/targets/target.h"

namespace peepx::registers::processor
{

/* Hardening against speculation sets registers aside after this pass.  */
bool
is_known ()
{
  return !aarch64_track_speculation;
}

unsigned
kind_of_register (unsigned)
{
  return 0;
}

bool
is_short_register (unsigned)
{
  return true;
}

bool
is_better_free (unsigned regno)
{
  return regno == IP0_REGNUM || regno == IP1_REGNUM;
}

int
length (rtx_insn *, bool)
{
  return 4;
}

/* Registers are saved in pairs.  */
int
frame_bytes (const HARD_REG_SET &saved, bool has_locals)
{
  int count = 0;
  for (unsigned regno = R0_REGNUM; regno <= R28_REGNUM; regno++)
    count += TEST_HARD_REG_BIT (saved, regno);
  return (count + 1) / 2 * 8 + (has_locals && crtl->is_leaf ? 8 : 0);
}

bool
splits_pairs ()
{
  return false;
}

bool
likes_aligned_locals ()
{
  return false;
}

bool
pops_any_registers ()
{
  return false;
}

std::optional<unsigned>
link_register ()
{
  return R30_REGNUM;
}

bool
restores_unseen (const rtx_insn *)
{
  return false;
}

} // namespace peepx::registers::processor
