/* A value of two words must have two neighbouring registers, and so the search
   cannot move it.  Often it is only moves that name it as a whole, and these
   become two instructions anyway.  */

#include "registers/rtl/pairs.h"

#include "support/gcc.h"
#include "support/remarks.h"

namespace peepx::registers
{
namespace
{

/* One of the two words of X, or null.  */
rtx
word_of (rtx x, int word)
{
  const machine_mode mode = GET_MODE (x);
  if (REG_P (x)
      && in_hard_reg_set_p (reg_class_contents[GENERAL_REGS], mode, REGNO (x)))
    return simplify_gen_subreg (word_mode, x, mode, word * UNITS_PER_WORD);
  if (MEM_P (x) && !side_effects_p (x) && !CONSTANT_P (XEXP (x, 0)))
    return adjust_address_nv (copy_rtx (x), word_mode, word * UNITS_PER_WORD);
  return nullptr;
}

/* The two moves that do the work of SET, if they are valid.  */
rtx_insn *
moves_of_words (const_rtx set)
{
  rtx moves[2];
  for (int word : { 0, 1 })
    {
      const rtx to = word_of (SET_DEST (set), word),
                from = word_of (SET_SRC (set), word);
      if (!to || !from)
        return nullptr;
      moves[word] = gen_rtx_SET (to, from);
    }
  const auto spoils = [&] (int first) {
    return REG_P (SET_DEST (set))
           && reg_overlap_mentioned_p (SET_DEST (moves[first]),
                                       SET_SRC (moves[!first]));
  };
  const int first = spoils (0);
  if (spoils (first))
    return nullptr;

  start_sequence ();
  const bool is_valid = !insn_invalid_p (emit_insn (moves[first]), false)
                        && !insn_invalid_p (emit_insn (moves[!first]), false);
  rtx_insn *both = get_insns ();
  end_sequence ();
  return is_valid ? both : nullptr;
}

} // namespace

void
split_pairs ()
{
  bool is_claimed = false;
  for (rtx_insn *insn = get_insns (), *next; insn; insn = next)
    {
      next = NEXT_INSN (insn);
      if (!NONJUMP_INSN_P (insn) || GET_CODE (PATTERN (insn)) != SET
          || maybe_ne (GET_MODE_SIZE (GET_MODE (SET_DEST (PATTERN (insn)))),
                       2 * UNITS_PER_WORD)
          || find_reg_note (insn, REG_EH_REGION, nullptr)
          || insn_could_throw_p (insn))
        continue;
      rtx_insn *moves = moves_of_words (PATTERN (insn));
      if (!moves)
        continue;
      if (!std::exchange (is_claimed, true))
        {
          if (!claim_change (pass_id::registers, current_function_decl,
                             INSN_LOCATION (insn)))
            return;
          remark_done (pass_id::registers, current_function_decl,
                       INSN_LOCATION (insn), "took moves of two words apart");
        }
      emit_insn_before_setloc (moves, insn, INSN_LOCATION (insn));
      delete_insn (insn);
    }
}

} // namespace peepx::registers
