/* RISC-V.  Most compressed instructions work in place, take constants of six
   bits, and name only the popular registers, x8 to x15.  */

#include "constants/targets/target.h"

namespace peepx::constants
{
namespace
{

bool
is_general (const_rtx x)
{
  return REG_P (x) && GP_REG_P (REGNO (x));
}

bool
is_popular (const_rtx x)
{
  return REG_P (x) && IN_RANGE (REGNO (x), 8, 15);
}

bool
is_sp (const_rtx x)
{
  return REG_P (x) && REGNO (x) == STACK_POINTER_REGNUM;
}

bool
fits (const_rtx x, int least, int most, int multiple = 1)
{
  return CONST_INT_P (x) && IN_RANGE (INTVAL (x), least, most)
         && INTVAL (x) % multiple == 0;
}

/* DATA is the register that is loaded or stored, or zero.  */
bool
is_short_access (const_rtx memory, const_rtx data)
{
  const int size = constant_lower_bound (GET_MODE_SIZE (GET_MODE (memory)));
  const_rtx base = XEXP (memory, 0), offset = const0_rtx;
  if (GET_CODE (base) == PLUS)
    offset = XEXP (base, 1), base = XEXP (base, 0);
  if (size != 4 && size != UNITS_PER_WORD)
    return false;
  return is_sp (base) ? fits (offset, 0, 63 * size, size)
                      : is_popular (base) && is_popular (data)
                            && fits (offset, 0, 31 * size, size);
}

bool
is_short_operation (const_rtx to, const_rtx value)
{
  const_rtx a = XEXP (value, 0), b = XEXP (value, 1);
  if (GET_CODE (value) == PLUS && is_sp (a) && CONST_INT_P (b))
    return is_sp (to) ? fits (b, -512, 496, 16) || fits (b, -32, 31)
                      : is_popular (to) && fits (b, 4, 1020, 4);
  if (COMMUTATIVE_P (value) && REG_P (b) && REGNO (b) == REGNO (to))
    std::swap (a, b);
  if (!REG_P (a) || REGNO (a) != REGNO (to))
    return false;
  const bool is_whole = GET_MODE (value) == word_mode;
  switch (GET_CODE (value))
    {
    case PLUS:
      return fits (b, -32, 31)
             || (is_whole ? REG_P (b) : is_popular (to) && is_popular (b));
    case ASHIFT:
      return is_whole && CONST_INT_P (b);
    case LSHIFTRT:
    case ASHIFTRT:
      return is_whole && is_popular (to) && CONST_INT_P (b);
    case AND:
      return is_popular (to) && (is_popular (b) || fits (b, -32, 31));
    case IOR:
    case XOR:
    case MINUS:
      return is_popular (to) && is_popular (b);
    default:
      return false;
    }
}

bool
is_short_set (const_rtx to, const_rtx value)
{
  if (MEM_P (to))
    return is_short_access (to, value);
  if (!is_general (to))
    return false;
  if (GET_CODE (value) == SIGN_EXTEND && GET_MODE (XEXP (value, 0)) == SImode)
    {
      value = XEXP (value, 0);
      if (REG_P (value))
        return REGNO (value) == REGNO (to);
    }
  if (MEM_P (value))
    return is_short_access (value, to);
  return is_general (value) || fits (value, -32, 31)
         || fits (value, -32 * 4096, 31 * 4096, 4096)
         || (ARITHMETIC_P (value) && is_short_operation (to, value));
}

} // namespace

target_traits
traits ()
{
  target_traits found;
  found.has_wide_tables = true;
  found.own_address = "auipc\t%0,0";
  return found;
}

/* The linker shortens most calls to one instruction.  */
int
bytes_of (rtx_insn *insn, bool)
{
  const_rtx set = PATTERN (insn);
  if (TARGET_RVC
      && (GET_CODE (set) == SET ? is_short_set (SET_DEST (set), SET_SRC (set))
                                : returnjump_p (insn)))
    return 2;
  const int bytes = get_attr_min_length (insn);
  return CALL_P (insn) ? std::min (bytes, 4) : bytes;
}

reach
jump_forms ()
{
  return TARGET_RVC ? reach{ { { { 2, -2040, 2040 }, { 4 } } } }
                    : reach{ { { { 4 } } } };
}

reach
branch_forms (rtx_insn *branch)
{
  const_rtx test = test_of (branch);
  const jump_form plain = { 4, -4088, 4088 };
  if (TARGET_RVC && (GET_CODE (test) == EQ || GET_CODE (test) == NE)
      && is_popular (XEXP (test, 0)) && XEXP (test, 1) == const0_rtx)
    return { { { { 2, -254, 252 }, plain, { 6 } } } };
  return { { { plain, { 8 } } } };
}

/* Tables lie apart from the code.  */
reach
table_forms (int)
{
  return {};
}

int
literal_bytes (const_rtx)
{
  return 0;
}

} // namespace peepx::constants
