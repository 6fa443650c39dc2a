/* GCC's lengths for RISC-V know nothing of the compressed instructions, which
   the assembler picks.  Most of those work in place, and many can name only
   the eight popular registers s0, s1 and a0 to a5:

     andi a5,a5,15    2 bytes         andi a4,a5,15    4 bytes
     lw   a0,8(s1)    2 bytes         lw   a0,8(s2)    4 bytes  */

#include "registers/targets/target.h"

#include <insn-codes.h>

namespace peepx::registers::processor
{
namespace
{

bool
is_popular (const_rtx x)
{
  return REG_P (x) && IN_RANGE (REGNO (x) % 32, 8, 15);
}

bool
is_register (const_rtx x, unsigned regno)
{
  return REG_P (x) && REGNO (x) == regno;
}

bool
is_constant (const_rtx x, long low, long high, long multiple = 1)
{
  return CONST_INT_P (x) && INTVAL (x) >= low && INTVAL (x) <= high
         && INTVAL (x) % multiple == 0;
}

/* A short access has an unsigned offset, scaled by its size: six bits from sp,
   and five from a popular register.  */
bool
is_short_access (const_rtx memory, const_rtx value)
{
  const int size = GET_MODE_SIZE (GET_MODE (memory)).to_constant ();
  const_rtx base = XEXP (memory, 0), offset = const0_rtx;
  if (GET_CODE (base) == PLUS)
    offset = XEXP (base, 1), base = XEXP (base, 0);
  if (size < 4 || size > UNITS_PER_WORD)
    return false;
  if (is_register (base, STACK_POINTER_REGNUM))
    return is_constant (offset, 0, 63 * size, size);
  return is_popular (base) && is_popular (value)
         && is_constant (offset, 0, 31 * size, size);
}

/* Whether the operation VALUE is short if it writes TO.  */
bool
is_short_operation (const_rtx to, const_rtx value)
{
  const_rtx left = XEXP (value, 0), right = XEXP (value, 1);
  const bool in_place = is_register (left, REGNO (to)),
             commuted
             = COMMUTATIVE_P (value) && is_register (right, REGNO (to)),
             is_narrow = GET_MODE (value) != word_mode;
  const bool all_popular = is_popular (left) && is_popular (right);
  switch (GET_CODE (value))
    {
    case PLUS:
      if (is_register (left, STACK_POINTER_REGNUM) && !REG_P (right))
        return is_popular (to) && is_constant (right, 4, 1020, 4);
      if (!REG_P (right))
        return in_place && is_constant (right, -32, 31);
      return (in_place || commuted) && (!is_narrow || all_popular);
    case ASHIFT:
      return in_place && !is_narrow && CONST_INT_P (right);
    case ASHIFTRT:
    case LSHIFTRT:
      return in_place && !is_narrow && is_popular (to) && CONST_INT_P (right);
    case AND:
      if (CONST_INT_P (right))
        return in_place && is_popular (to) && is_constant (right, -32, 31);
      [[fallthrough]];
    case IOR:
    case XOR:
    case MINUS:
      return (in_place || commuted) && all_popular;
    default:
      return false;
    }
}

bool
is_short_set (const_rtx to, const_rtx value)
{
  if (to == pc_rtx)
    {
      if (GET_CODE (value) != IF_THEN_ELSE)
        return false;
      const_rtx test = XEXP (value, 0);
      return (GET_CODE (test) == EQ || GET_CODE (test) == NE)
             && is_popular (XEXP (test, 0)) && XEXP (test, 1) == const0_rtx;
    }
  if (MEM_P (to))
    return is_short_access (to, value);
  if (!REG_P (to) || !GP_REG_P (REGNO (to)))
    return MEM_P (value) && is_short_access (value, to);
  if (GET_CODE (value) == SIGN_EXTEND && GET_MODE (XEXP (value, 0)) == SImode)
    {
      value = XEXP (value, 0);
      if (REG_P (value))
        return REGNO (value) == REGNO (to);
    }
  if (MEM_P (value))
    return is_short_access (value, to);
  if (REG_P (value))
    return GP_REG_P (REGNO (value));
  return is_constant (value, -32, 31)
         || is_constant (value, -32 * 4096, 31 * 4096, 4096)
         || (BINARY_P (value) && is_short_operation (to, value));
}

/* An extension that will be split into two shifts.  */
std::optional<int>
length_of_shifts (const_rtx to, const_rtx value)
{
  if ((GET_CODE (value) != ZERO_EXTEND && GET_CODE (value) != SIGN_EXTEND)
      || !REG_P (XEXP (value, 0)) || TARGET_ZBB
      || GET_MODE (XEXP (value, 0))
             == (GET_CODE (value) == ZERO_EXTEND ? QImode : SImode))
    return std::nullopt;
  return (REGNO (XEXP (value, 0)) == REGNO (to) ? 2 : 4)
         + (is_popular (to) ? 2 : 4);
}

} // namespace

bool
is_known ()
{
  return true;
}

unsigned
kind_of_register (unsigned regno)
{
  return !is_short_register (regno);
}

bool
is_short_register (unsigned regno)
{
  return !TARGET_RVC || IN_RANGE (regno, 8, 15);
}

bool
is_better_free (unsigned regno)
{
  return regno == T0_REGNUM || regno == T1_REGNUM;
}

int
length (rtx_insn *insn, bool)
{
  const_rtx set = PATTERN (insn);
  if (!TARGET_RVC || GET_CODE (set) != SET)
    return 4;
  if (const auto bytes = length_of_shifts (SET_DEST (set), SET_SRC (set)))
    return *bytes;
  return is_short_set (SET_DEST (set), SET_SRC (set)) ? 2 : 4;
}

/* With -msave-restore, one call saves the first so many registers.  */
int
frame_bytes (const HARD_REG_SET &saved, bool has_locals)
{
  unsigned count = 0;
  bool has_gap = false;
  for (unsigned regno = GP_REG_FIRST; regno <= GP_REG_LAST; regno++)
    if (TEST_HARD_REG_BIT (saved, regno) && regno != RETURN_ADDR_REGNUM)
      has_gap |= CALLEE_SAVED_REG_NUMBER (regno) != count++;
  const int pair = TARGET_RVC ? 4 : 8;
  const bool saves_link = TEST_HARD_REG_BIT (saved, RETURN_ADDR_REGNUM),
             saves = count > 0 || saves_link;
  if (TARGET_SAVE_RESTORE && !has_gap)
    return (saves ? 6 : 0) + (has_locals ? pair : 0);
  return pair * (count + saves_link + (saves || has_locals));
}

bool
splits_pairs ()
{
  return false;
}

bool
likes_aligned_locals ()
{
  return TARGET_RVC;
}

bool
pops_any_registers ()
{
  return false;
}

std::optional<unsigned>
link_register ()
{
  return RETURN_ADDR_REGNUM;
}

bool
restores_unseen (const rtx_insn *insn)
{
  return INSN_CODE (insn) == CODE_FOR_gpr_restore;
}

} // namespace peepx::registers::processor
