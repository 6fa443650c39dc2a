/* Thumb-1 and Thumb-2.  GCC measures Thumb-1 well, and it is GCC that picks the
   form of each branch there, so its lengths are used as they are.  In Thumb-2 a
   short form mostly needs low registers and a small constant.  */

#include "constants/targets/target.h"

namespace peepx::constants
{
namespace
{

/* A pseudo register is likely to become one.  */
bool
is_low (const_rtx x)
{
  return REG_P (x) && (REGNO (x) <= LAST_LO_REGNUM || !HARD_REGISTER_P (x));
}

bool
is_sp (const_rtx x)
{
  return REG_P (x) && REGNO (x) == SP_REGNUM;
}

bool
fits (const_rtx x, int least, int most, int multiple = 1)
{
  return CONST_INT_P (x) && IN_RANGE (INTVAL (x), least, most)
         && INTVAL (x) % multiple == 0;
}

bool
is_short_access (const_rtx memory, const_rtx reg, bool extends_sign)
{
  const int size = GET_MODE_SIZE (GET_MODE (memory)).to_constant ();
  const_rtx base = XEXP (memory, 0), offset = const0_rtx;
  if (GET_CODE (base) == PLUS)
    offset = XEXP (base, 1), base = XEXP (base, 0);
  if (!is_low (reg) || size > 4)
    return false;
  if (CONSTANT_P (base) || is_sp (base))
    return size == 4 && fits (offset, 0, 1020, 4);
  return is_low (base)
         && (is_low (offset)
             || (!extends_sign && fits (offset, 0, 31 * size, size)));
}

bool
is_short_sum (const_rtx to, const_rtx a, const_rtx b, bool flags_live)
{
  if (REG_P (a) && REG_P (b) && (rtx_equal_p (to, a) || rtx_equal_p (to, b)))
    return true;
  if (is_sp (a))
    return is_sp (to) ? fits (b, -508, 508, 4)
                      : is_low (to) && fits (b, 0, 1020, 4);
  const int most = rtx_equal_p (to, a) ? 255 : 7;
  return !flags_live && is_low (to) && is_low (a)
         && (is_low (b) || fits (b, -most, most));
}

/* Whether VALUE has to come from a pool.  */
bool
is_literal (const_rtx value)
{
  if (!CONST_INT_P (value))
    return CONSTANT_P (value) && GET_CODE (value) != HIGH;
  const HOST_WIDE_INT number = INTVAL (value);
  if (TARGET_HAVE_MOVT && IN_RANGE (number, 0, 0xffff))
    return false;
  if (TARGET_THUMB1)
    return !IN_RANGE (number, -255, 510) && !thumb_shiftable_const (number);
  return !const_ok_for_arm (number) && !const_ok_for_arm (~number);
}

bool
is_short_set (const_rtx to, const_rtx value, bool flags_live)
{
  if (MEM_P (to))
    return is_short_access (to, value, false);
  const bool may_set_flags = is_low (to) && !flags_live;
  switch (GET_CODE (value))
    {
    case REG:
      return REG_NREGS (value) == 1 && REGNO (value) <= LAST_ARM_REGNUM;
    case MEM:
      return is_short_access (value, to, false);
    case ZERO_EXTEND:
    case SIGN_EXTEND:
      return MEM_P (XEXP (value, 0)) ? is_short_access (
                 XEXP (value, 0), to, GET_CODE (value) == SIGN_EXTEND)
                                     : is_low (to) && is_low (XEXP (value, 0));
    case COMPARE:
      return REG_P (XEXP (value, 1))
                 ? REG_P (XEXP (value, 0))
                 : is_low (XEXP (value, 0)) && fits (XEXP (value, 1), 0, 255);
    case PLUS:
      return is_short_sum (to, XEXP (value, 0), XEXP (value, 1), flags_live);
    case MINUS:
      return may_set_flags && is_low (XEXP (value, 0))
             && is_low (XEXP (value, 1));
    case NEG:
    case NOT:
      return may_set_flags && is_low (XEXP (value, 0));
    case BSWAP:
      return is_low (to) && is_low (XEXP (value, 0));
    case ASHIFT:
    case LSHIFTRT:
    case ASHIFTRT:
      if (CONST_INT_P (XEXP (value, 1)))
        return may_set_flags && is_low (XEXP (value, 0));
      gcc_fallthrough ();
    case AND:
    case IOR:
    case XOR:
    case MULT:
      return may_set_flags && is_low (XEXP (value, 0))
             && is_low (XEXP (value, 1)) && reg_mentioned_p (to, value);
    default:
      return is_literal (value) ? is_low (to)
                                : may_set_flags && fits (value, 0, 255);
    }
}

/* Whether BRANCH compares a low register with zero, as cbz can.  */
bool
may_be_cbz (const rtx_insn *branch)
{
  const_rtx test = test_of (branch);
  return TARGET_HAVE_CBZ && (GET_CODE (test) == EQ || GET_CODE (test) == NE)
         && is_low (XEXP (test, 0)) && XEXP (test, 1) == const0_rtx;
}

} // namespace

target_traits
traits ()
{
  target_traits found;
  found.is_known = TARGET_THUMB;
  found.has_literal_pools = !arm_disable_literal_pool;
  found.has_hidden_flags = TARGET_THUMB1;
  return found;
}

int
bytes_of (rtx_insn *insn, bool flags_live)
{
  if (TARGET_THUMB1 || recog_memoized (insn) < 0)
    return get_attr_min_length (insn);
  const_rtx part = PATTERN (insn);
  if (GET_CODE (part) == COND_EXEC)
    {
      /* With its share of an IT instruction.  */
      part = COND_EXEC_CODE (part);
      return GET_CODE (part) == SET
                     && is_short_set (SET_DEST (part), SET_SRC (part), false)
                 ? 3
                 : 5;
    }
  if (GET_CODE (part) == PARALLEL && XVECLEN (part, 0) == 2)
    part = XVECEXP (part, 0, GET_CODE (XVECEXP (part, 0, 1)) == SET);
  return GET_CODE (part) == SET
                 && is_short_set (SET_DEST (part), SET_SRC (part), flags_live)
             ? 2
             : get_attr_min_length (insn);
}

reach
jump_forms ()
{
  return { { { { 2, -2040, 2048 }, { 4 } } } };
}

reach
branch_forms (rtx_insn *branch)
{
  const bool compares
      = GET_MODE_CLASS (GET_MODE (XEXP (test_of (branch), 0))) != MODE_CC;
  const int least = compares ? 4 : 2;
  const jump_form near = { least, -250, 256 };
  const reach plain = TARGET_THUMB1
                          ? reach{ { { near, { 6, -2040, 2048 }, { 8 } } } }
                          : reach{ { { near, { least + 2 } } } };
  if (!may_be_cbz (branch))
    return plain;
  return { { { { 2, 4, 126 }, near, plain.forms[1], plain.forms[2] } } };
}

/* Thumb-2's tables of bytes and of halfwords lead only forward.  */
reach
table_forms (int entries)
{
  const int bytes = ROUND_UP (entries, 2);
  if (TARGET_THUMB1)
    return { { { { bytes, 0, 500 }, { bytes, -250, 250 }, { 2 * entries } } } };
  return { { { { bytes, 0, 460 }, { 2 * entries, 0 }, { 4 * entries + 4 } } } };
}

int
literal_bytes (const_rtx value)
{
  return is_literal (value) ? 4 : 0;
}

} // namespace peepx::constants
