/* On x86-64 the upper eight registers take a prefix, unless the operands have
   64 bits and need it anyway.  An address takes a byte more with rbp, r12 or
   r13, and some operations on a constant a byte less with rax.  GCC's own
   lengths know all that.  */

#include "registers/targets/target.h"

namespace peepx::registers::processor
{

bool
is_known ()
{
  return true;
}

unsigned
kind_of_register (unsigned regno)
{
  switch (regno)
    {
    case AX_REG:
      return 0;
    case BX_REG:
    case CX_REG:
    case DX_REG:
      return 1;
    case SI_REG:
    case DI_REG:
      return 2;
    case BP_REG:
      return 3;
    case R12_REG:
      return 4;
    case R13_REG:
      return 5;
    default:
      return REX_INT_REGNO_P (regno) ? 6 : 7;
    }
}

bool
is_short_register (unsigned regno)
{
  return LEGACY_INT_REGNO_P (regno);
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

/* A push and a pop for each.  */
int
frame_bytes (const HARD_REG_SET &saved, bool has_locals)
{
  int bytes = has_locals && !crtl->is_leaf ? 6 : 0;
  for (unsigned regno : { BX_REG, BP_REG, SI_REG, DI_REG })
    bytes += 2 * TEST_HARD_REG_BIT (saved, regno);
  for (unsigned regno = R12_REG; regno <= R15_REG; regno++)
    bytes += 4 * TEST_HARD_REG_BIT (saved, regno);
  return bytes;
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
