/* A processor of which the pass knows nothing.  */

#include "registers/targets/target.h"

namespace peepx::registers::processor
{

bool
is_known ()
{
  return false;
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
is_better_free (unsigned)
{
  return false;
}

int
length (rtx_insn *insn, bool)
{
  return stated_length (insn);
}

int
frame_bytes (const HARD_REG_SET &, bool)
{
  return 0;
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
  return std::nullopt;
}

bool
restores_unseen (const rtx_insn *)
{
  return false;
}

} // namespace peepx::registers::processor
