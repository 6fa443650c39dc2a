// Asks the compiler whether it has some insns, and lets it finish them.
//
// Line N of the questions holds a sequence, for the Nth function of the unit.
// That function is a few empty asm statements and an `asm goto', which the
// insns replace.  Later passes then split, shorten and print them as they would
// in a program, so the size of the function tells their size.  If the target
// lacks one of them, N is written to the output.

#include "rules/rtl/window.h"

namespace peepx::rules::probe
{
namespace
{

machine_mode
mode_named (const std::string &name)
{
  int mode = NUM_MACHINE_MODES - 1;
  while (mode > 0 && name != GET_MODE_NAME (mode))
    mode--;
  return machine_mode (mode);
}

// The next term of TEXT, or null at its end.
rtx
read_term (std::istream &text, rtx_insn *label)
{
  std::string name, mode_name;
  HOST_WIDE_INT number = 0;
  if (!(text >> name >> mode_name >> number))
    return NULL_RTX;
  const machine_mode mode = mode_named (mode_name);
  if (name == "number")
    return GEN_INT (number);
  if (name == "hard")
    return gen_rtx_REG (mode, number);
  if (name == "label")
    return gen_rtx_LABEL_REF (VOIDmode, label);
  if (name == "pc")
    return pc_rtx;
  std::vector<rtx> operands (number);
  for (rtx &operand : operands)
    operand = read_term (text, label);
  if (name == "parallel")
    return gen_rtx_PARALLEL (VOIDmode, gen_rtvec_v (number, operands.data ()));
  if (name == "mem")
    return gen_rtx_MEM (mode, operands[0]);
  const auto code = std::find (rtx_name, rtx_name + NUM_RTX_CODE, name);
  rtx x = rtx_alloc (rtx_code (code - rtx_name));
  PUT_MODE_RAW (x, mode);
  for (std::size_t i = 0; i < operands.size (); i++)
    XEXP (x, i) = operands[i];
  return x;
}

// Gives INSN the PATTERN if the target has that, with these very registers.
bool
try_pattern (rtx_insn *insn, rtx pattern)
{
  rtx placeholder = std::exchange (PATTERN (insn), pattern);
  INSN_CODE (insn) = -1;
  bool is_valid = recog_memoized (insn) >= 0;
  if (is_valid)
    {
      extract_insn (insn);
      is_valid = constrain_operands (1, get_enabled_alternatives (insn));
    }
  if (!is_valid)
    {
      PATTERN (insn) = placeholder;
      INSN_CODE (insn) = -1;
      return false;
    }
  REG_NOTES (insn) = NULL_RTX;
  df_insn_rescan (insn);
  return true;
}

bool
fill_with (const std::string &question)
{
  std::deque<rtx_insn *> places;
  rtx_insn *jump = get_insns ();
  for (; !JUMP_P (jump); jump = NEXT_INSN (jump))
    if (INSN_P (jump) && asm_noperands (PATTERN (jump)) >= 0)
      places.push_back (jump);
  rtx_insn *const label = label_ref_label (
      ASM_OPERANDS_LABEL (extract_asm_operands (PATTERN (jump)), 0));

  std::istringstream text (question);
  while (rtx pattern = read_term (text, label))
    if (reg_mentioned_p (pc_rtx, pattern))
      {
        if (!try_pattern (jump, pattern))
          return false;
        JUMP_LABEL (jump) = label;
      }
    else if (!places.empty () && try_pattern (places.front (), pattern))
      places.pop_front ();
    else
      return false;
  return true;
}

std::vector<std::string>
lines_of (const char *path)
{
  std::vector<std::string> lines (1);
  if (FILE *file = fopen (path, "r"))
    {
      for (int c; (c = getc (file)) != EOF;)
        if (c == '\n')
          lines.emplace_back ();
        else
          lines.back () += char (c);
      fclose (file);
    }
  return lines;
}

void
fill_function (const char *path, FILE *out)
{
  static const std::vector<std::string> questions = lines_of (path);
  static int last_filled = -1;
  const int number = current_function_funcdef_no;
  if (std::exchange (last_filled, number) != number
      && std::size_t (number) < questions.size ()
      && !fill_with (questions[number]))
    fprintf (out, "%d\n", number);
}

} // namespace
} // namespace peepx::rules::probe
