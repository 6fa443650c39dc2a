/* The assembler picks the 2-byte encoding of a Thumb-2 instruction where there
   is one, and GCC's own lengths often say 4.  Short forms mostly need low
   registers, and many work in place.  Outside an IT block most of them set the
   flags, and GCC uses those at the very end, wherever the flags are dead:

     ands r0, r1          2 bytes         and  r0, r1, r2    4 bytes
     ldr  r0, [r1, #124]  2 bytes         ldr  r8, [r1]      4 bytes

   For Thumb-1 and for Arm state, GCC's lengths are good.  */

#include "registers/targets/target.h"

namespace peepx::registers::processor
{
namespace
{

bool
is_low (const_rtx x)
{
  return REG_P (x) && REGNO (x) <= LAST_LO_REGNUM;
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

/* A short access has an offset of five bits, scaled by its size, or a second
   register.  Words may also be up to 1020 bytes from sp, or come from a
   pool.  */
bool
is_short_access (const_rtx memory, const_rtx value, bool is_signed)
{
  const int size = GET_MODE_SIZE (GET_MODE (memory)).to_constant ();
  const_rtx base = XEXP (memory, 0), offset = const0_rtx;
  if (!is_low (value) || size > 4)
    return false;
  if (CONSTANT_P (base))
    return size == 4;
  if (GET_CODE (base) == PLUS)
    offset = XEXP (base, 1), base = XEXP (base, 0);
  if (is_register (base, STACK_POINTER_REGNUM))
    return size == 4 && is_constant (offset, 0, 1020, 4);
  return is_low (base)
         && (is_low (offset)
             || (!is_signed && is_constant (offset, 0, 31 * size, size)));
}

/* An instruction of Thumb-2 that computes one value, to be measured.  */
class thumb2_insn
{
public:
  thumb2_insn (const rtx_insn *, bool flags_are_live);

  /* Nothing if it is of another kind.  */
  std::optional<int> length () const;

private:
  void take (const_rtx part);
  bool is_short_comparison () const;
  bool is_short_sum () const;
  bool is_short_operation () const;
  bool is_short () const;

  const_rtx to = nullptr, value = nullptr, comparison = nullptr,
            scratch = nullptr;
  bool is_simple = true, clobbers_flags = false;
  /* Whether the short forms do to the flags what this must.  */
  bool has_short_flags;
};

void
thumb2_insn::take (const_rtx part)
{
  if (GET_CODE (part) == CLOBBER && is_register (XEXP (part, 0), CC_REGNUM))
    clobbers_flags = true;
  else if (GET_CODE (part) == CLOBBER)
    scratch = XEXP (part, 0);
  else if (GET_CODE (part) == SET && is_register (SET_DEST (part), CC_REGNUM))
    comparison = SET_SRC (part);
  else if (GET_CODE (part) == SET && !to)
    to = SET_DEST (part), value = SET_SRC (part);
  else
    is_simple = false;
}

thumb2_insn::thumb2_insn (const rtx_insn *insn, bool flags_are_live)
{
  const_rtx body = PATTERN (insn);
  const bool is_conditional = GET_CODE (body) == COND_EXEC;
  if (is_conditional)
    body = COND_EXEC_CODE (body);
  if (GET_CODE (body) == PARALLEL)
    for (int i = 0; i < XVECLEN (body, 0); i++)
      take (XVECEXP (body, 0, i));
  else
    take (body);
  /* An operation that is made only for its flags.  */
  if (!to && scratch && comparison && GET_CODE (comparison) == COMPARE)
    to = scratch, value = XEXP (comparison, 0);
  has_short_flags = is_conditional
                        ? !comparison
                        : comparison || clobbers_flags || !flags_are_live;
}

/* A test of low bits or of one bit will be a shift.  */
bool
thumb2_insn::is_short_comparison () const
{
  if (GET_CODE (comparison) != COMPARE)
    return false;
  const_rtx left = XEXP (comparison, 0), right = XEXP (comparison, 1);
  switch (GET_CODE (left))
    {
    case REG:
      return REG_P (right) || (is_low (left) && is_constant (right, -7, 255));
    case AND:
    case PLUS:
      return is_low (XEXP (left, 0)) && is_low (XEXP (left, 1));
    case ZERO_EXTRACT:
      return is_low (XEXP (left, 0))
             && (XEXP (left, 1) == const1_rtx || XEXP (left, 2) == const0_rtx);
    default:
      return false;
    }
}

/* With low registers a constant has three bits, or eight in place.  An add that
   leaves the flags alone may have any registers, but only in place.  */
bool
thumb2_insn::is_short_sum () const
{
  const_rtx left = XEXP (value, 0), right = XEXP (value, 1);
  const bool in_place = is_register (left, REGNO (to));
  if (is_register (left, STACK_POINTER_REGNUM) && !REG_P (right))
    return !comparison && is_low (to) && is_constant (right, 0, 1020, 4);
  const int most = in_place ? 255 : 7;
  if (has_short_flags && is_low (to) && is_low (left)
      && (is_low (right) || is_constant (right, -most, most)))
    return true;
  return GET_CODE (value) == PLUS && !comparison && REG_P (left)
         && REG_P (right) && (in_place || REGNO (right) == REGNO (to));
}

/* Apart from shifts by a constant, these work in place.  */
bool
thumb2_insn::is_short_operation () const
{
  if (!has_short_flags || !is_low (to) || !is_low (XEXP (value, 0)))
    return false;
  if (UNARY_P (value))
    return true;
  const_rtx right = XEXP (value, 1);
  if (CONST_INT_P (right))
    return !COMMUTATIVE_P (value) && GET_CODE (value) != ROTATERT;
  return is_low (right)
         && (REGNO (XEXP (value, 0)) == REGNO (to)
             || (COMMUTATIVE_P (value) && REGNO (right) == REGNO (to)));
}

bool
thumb2_insn::is_short () const
{
  switch (GET_CODE (value))
    {
    case REG:
      return !comparison || (is_low (to) && is_low (value));
    case MEM:
      return is_short_access (value, to, false);
    case ZERO_EXTEND:
    case SIGN_EXTEND:
    case BSWAP:
      if (MEM_P (XEXP (value, 0)))
        return is_short_access (XEXP (value, 0), to,
                                GET_CODE (value) == SIGN_EXTEND);
      return !comparison && is_low (to) && is_low (XEXP (value, 0));
    case CONST_INT:
      if (is_constant (value, 0, 255))
        return has_short_flags && is_low (to);
      return is_low (to) && !is_constant (value, 0, 65535)
             && !const_ok_for_op (INTVAL (value), SET);
    case PLUS:
    case MINUS:
      return is_short_sum ();
    case AND:
    case IOR:
    case XOR:
    case MULT:
    case NOT:
    case NEG:
    case ASHIFT:
    case ASHIFTRT:
    case LSHIFTRT:
    case ROTATERT:
      return is_short_operation ();
    default:
      return CONSTANT_P (value) && GET_CODE (value) != HIGH && is_low (to);
    }
}

std::optional<int>
thumb2_insn::length () const
{
  if (!is_simple || (!to && !comparison))
    return std::nullopt;
  if (!to)
    return is_short_comparison () ? 2 : 4;
  /* A branch on zero is one instruction if it does not go far.  */
  if (to == pc_rtx)
    return GET_CODE (value) != IF_THEN_ELSE     ? 4
           : is_low (XEXP (XEXP (value, 0), 0)) ? 3
                                                : 6;
  if (MEM_P (to))
    return is_short_access (to, value, false) ? 2 : 4;
  if (!REG_P (to) || REG_NREGS (to) > 1 || REGNO (to) > LAST_ARM_REGNUM
      || GET_CODE (value) == IF_THEN_ELSE || COMPARISON_P (value)
      || GET_CODE (value) == UNSPEC || (clobbers_flags && !is_short ()))
    return std::nullopt;
  if (REG_P (value) && !comparison && REGNO (value) == REGNO (to))
    return 0;
  return is_short () ? 2 : 4;
}

} // namespace

/* Entries to secure code clear by what the function has used.  */
bool
is_known ()
{
  const unsigned long type = arm_current_func_type ();
  return !IS_NAKED (type) && !IS_CMSE_ENTRY (type) && !TARGET_BACKTRACE;
}

unsigned
kind_of_register (unsigned regno)
{
  return !is_short_register (regno);
}

bool
is_short_register (unsigned regno)
{
  return TARGET_ARM || regno <= LAST_LO_REGNUM;
}

bool
is_better_free (unsigned)
{
  return false;
}

int
length (rtx_insn *insn, bool flags_are_live)
{
  if (TARGET_THUMB2)
    if (const auto bytes = thumb2_insn (insn, flags_are_live).length ())
      return *bytes;
  return stated_length (insn);
}

/* One push saves any number of registers, but it is short only for low
   ones.  */
int
frame_bytes (const HARD_REG_SET &saved, bool has_locals)
{
  int low = 0, high = 0;
  for (unsigned regno = 0; regno <= LAST_HI_REGNUM; regno++)
    (regno <= LAST_LO_REGNUM ? low : high) += TEST_HARD_REG_BIT (saved, regno);
  const bool pushes
      = low || high || !crtl->is_leaf || TEST_HARD_REG_BIT (saved, LR_REGNUM);
  if (TARGET_ARM)
    return 4 * pushes + 8 * has_locals;
  return 2 * pushes + 4 * has_locals + 4 * (TARGET_THUMB1 ? high : high > 0);
}

bool
splits_pairs ()
{
  return TARGET_THUMB1;
}

bool
likes_aligned_locals ()
{
  return TARGET_THUMB;
}

bool
pops_any_registers ()
{
  return TARGET_THUMB2 && is_known ()
         && !IS_INTERRUPT (arm_current_func_type ());
}

std::optional<unsigned>
link_register ()
{
  return LR_REGNUM;
}

bool
restores_unseen (const rtx_insn *)
{
  return false;
}

} // namespace peepx::registers::processor
