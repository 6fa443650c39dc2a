// Writes a line for each window that a rule could be about.  Its fields are:
//
//     the shape      `p' after a premise or else `w', and the terms of the
//                    insns, with registers and constants as variables
//     the state      the width of a word, whether the flags are live, and
//                    whether accesses must be aligned
//     the registers  for each: number, needed bits, zeros, ones, sign copies
//     the constants
//     the sites      the number of the function, and the uid of each real insn

#include "rules/rtl/window.h"

namespace peepx::rules::probe
{
namespace
{

constexpr std::size_t longest_window = 3;

// The index of ITEM in LIST, to which it is added if need be.
template <typename Item>
std::size_t
index_in (std::vector<Item> &list, const Item &item)
{
  const std::size_t index
      = std::find (list.begin (), list.end (), item) - list.begin ();
  if (index == list.size ())
    list.push_back (item);
  return index;
}

class shape_writer
{
public:
  // False if X is beyond the notation.  A constant has the mode of its CONTEXT.
  bool add (const_rtx x, machine_mode context);

  std::string text;
  std::vector<unsigned> registers;
  std::vector<std::pair<HOST_WIDE_INT, machine_mode>> constants;

private:
  bool term (const char *code, machine_mode mode, std::size_t number)
  {
    text += std::string (" ") + code + " " + GET_MODE_NAME (mode) + " "
            + std::to_string (number);
    return true;
  }
  bool add_operation (const_rtx x);
};

bool
shape_writer::add_operation (const_rtx x)
{
  const rtx_code code = GET_CODE (x);
  const std::string_view format = GET_RTX_FORMAT (code);
  const std::size_t count = MEM_P (x) ? 1 : format.size ();
  if (format.find_first_not_of ('e') < count
      || (MEM_P (x) && MEM_VOLATILE_P (x)))
    return false;
  const machine_mode context
      = code == SET || code == COMPARE || COMPARISON_P (x)
            ? GET_MODE (XEXP (x, 0))
            : GET_MODE (x);
  term (GET_RTX_NAME (code), GET_MODE (x), count);
  for (std::size_t i = 0; i < count; i++)
    if (!add (XEXP (x, i), MEM_P (x) ? machine_mode (Pmode) : context))
      return false;
  return true;
}

bool
shape_writer::add (const_rtx x, machine_mode context)
{
  const machine_mode mode = GET_MODE (x);
  if (GET_CODE (x) == LABEL_REF)
    return context == VOIDmode && term ("label", VOIDmode, 0);
  if (SCALAR_INT_MODE_P (mode) && bits_of (x) > BITS_PER_WORD)
    return false;
  switch (GET_CODE (x))
    {
    case CONST_INT:
      return x == const0_rtx
                 ? term ("number", VOIDmode, 0)
                 : term ("constant", context,
                         index_in (constants, { INTVAL (x), context }));
    case REG:
      if (GET_MODE_CLASS (mode) == MODE_CC)
        return term ("hard", mode, REGNO (x));
      return is_integer_register (x)
             && term ("reg", mode, index_in (registers, REGNO (x)));
    case PARALLEL:
      term ("parallel", VOIDmode, XVECLEN (x, 0));
      for (int i = 0; i < XVECLEN (x, 0); i++)
        if (!add (XVECEXP (x, 0, i), VOIDmode))
          return false;
      return true;
    default:
      return add_operation (x);
    }
}

unsigned
bits_needed (window &shown, std::size_t length, const_rtx reg)
{
  for (const unsigned bits : { 0, 8, 16, 32 })
    if (bits < BITS_PER_WORD && shown.only_low_bits_needed (length, reg, bits))
      return bits;
  return BITS_PER_WORD;
}

void
write_window (window &shown, std::size_t length, const shape_writer &shape,
              FILE *out)
{
  unsigned flags = INVALID_REGNUM, other_flags = INVALID_REGNUM;
  const bool flags_are_live
      = targetm.fixed_condition_code_regs (&flags, &other_flags)
        && !shown.is_dead (length, flags);
  std::ostringstream line;
  line << (shown.has_premise () ? 'p' : 'w') << shape.text << '\t'
       << BITS_PER_WORD << ' ' << flags_are_live << ' '
       << bool (STRICT_ALIGNMENT) << '\t';
  for (const unsigned regno : shape.registers)
    {
      const_rtx reg = gen_raw_REG (word_mode, regno);
      const bit_facts facts = shown.facts_of (reg);
      line << regno << ' ' << bits_needed (shown, length, reg) << ' '
           << facts.zeros << ' ' << facts.ones << ' ' << facts.sign_copies
           << ' ';
    }
  line << '\t';
  for (const auto &constant : shape.constants)
    line << constant.first << ' ';
  line << '\t' << current_function_funcdef_no;
  for (std::size_t n = shown.has_premise (); n < length; n++)
    line << ' ' << INSN_UID (shown.insn (n));
  fprintf (out, "%s\n", line.str ().c_str ());
}

// Whether FIRST loads a constant, and SECOND has one that is near it.
bool
may_supply (rtx first, const_rtx second)
{
  constexpr unsigned HOST_WIDE_INT near = 16;
  const_rtx load = lone_set (first);
  if (!load || !REG_P (SET_DEST (load)) || !CONST_INT_P (SET_SRC (load)))
    return false;
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (x, array, second, ALL)
    if (MEM_P (*x))
      x.skip_subrtxes ();
    else if (CONST_INT_P (*x)
             && UINTVAL (*x) - UINTVAL (SET_SRC (load)) + near <= 2 * near)
      return true;
  return false;
}

// Insns belong together if each has a register of those before it, or a
// constant that those might supply.
void
write_windows (window &shown, FILE *out)
{
  shape_writer shape;
  HARD_REG_SET so_far = {};
  for (std::size_t n = 0; n < longest_window && shown.reaches (n); n++)
    {
      const bool is_premise = n == 0 && shown.has_premise ();
      HARD_REG_SET here = {}, written = {};
      find_all_hard_regs (shown.pattern (n), &here);
      note_stores (shown.insn (n), record_hard_reg_sets, &written);
      if (CALL_P (shown.insn (n)) || RTX_FRAME_RELATED_P (shown.insn (n))
          || (!is_premise && TEST_HARD_REG_BIT (written, STACK_POINTER_REGNUM))
          || (n > 0 && !hard_reg_set_intersect_p (here, so_far)
              && !(n == 1 && may_supply (shown.pattern (0), shown.pattern (1))))
          || (n > 1 && shown.has_premise () && !JUMP_P (shown.insn (n)))
          || !shape.add (shown.pattern (n), VOIDmode))
        return;
      so_far |= here;
      if (shown.admits (n + 1))
        write_window (shown, n + 1, shape, out);
    }
}

} // namespace
} // namespace peepx::rules::probe
