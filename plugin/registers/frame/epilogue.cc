/* A pop of Thumb-2 takes any of the low registers for the same two bytes.  So a
   frame of a few words can be popped into registers that are dead:

     add sp, #8            =>     pop {r2, r3, r4, pc}
     pop {r4, pc}

   GCC does the same in the prologue, and in the epilogue of Thumb-1.  */

#include "registers/frame/epilogue.h"

#include "registers/targets/target.h"
#include "support/remarks.h"

namespace peepx::registers
{
namespace
{

/* Whether INSN only keeps the stack pointer alive.  */
bool
is_stack_marker (rtx_insn *insn)
{
  const_rtx body = PATTERN (insn);
  return GET_CODE (body) == UNSPEC && XVECLEN (body, 0) == 1
         && rtx_equal_p (XVECEXP (body, 0, 0), stack_pointer_rtx);
}

/* How many words INSN releases, if that is all it does.  */
unsigned
released_words (const rtx_insn *insn)
{
  const_rtx set = PATTERN (insn);
  if (GET_CODE (set) != SET || !rtx_equal_p (SET_DEST (set), stack_pointer_rtx)
      || GET_CODE (SET_SRC (set)) != PLUS
      || !rtx_equal_p (XEXP (SET_SRC (set), 0), stack_pointer_rtx)
      || !CONST_INT_P (XEXP (SET_SRC (set), 1)))
    return 0;
  const HOST_WIDE_INT bytes = INTVAL (XEXP (SET_SRC (set), 1));
  return IN_RANGE (bytes, 0, 64) && bytes % UNITS_PER_WORD == 0
             ? bytes / UNITS_PER_WORD
             : 0;
}

/* The registers that RETURN_INSN pops, if it does nothing else.  */
std::vector<unsigned>
popped_by (const rtx_insn *return_insn)
{
  const_rtx body = PATTERN (return_insn);
  if (GET_CODE (body) != PARALLEL || !ANY_RETURN_P (XVECEXP (body, 0, 0)))
    return {};
  std::vector<unsigned> regnos;
  for (int i = 1; i < XVECLEN (body, 0); i++)
    {
      const_rtx set = XVECEXP (body, 0, i);
      if (GET_CODE (set) != SET || !REG_P (SET_DEST (set)))
        return {};
      if (MEM_P (SET_SRC (set)))
        regnos.push_back (REGNO (SET_DEST (set)));
    }
  return regnos;
}

rtx
pop_and_return (const std::vector<unsigned> &regnos)
{
  const auto above_top = [] (size_t words) {
    return plus_constant (Pmode, stack_pointer_rtx, words * UNITS_PER_WORD);
  };
  const rtx body
      = gen_rtx_PARALLEL (VOIDmode, rtvec_alloc (regnos.size () + 2));
  XVECEXP (body, 0, 0) = ret_rtx;
  XVECEXP (body, 0, 1)
      = gen_rtx_SET (stack_pointer_rtx, above_top (regnos.size ()));
  for (size_t i = 0; i < regnos.size (); i++)
    {
      /* The words of the frame may be of any type.  */
      XVECEXP (body, 0, i + 2)
          = gen_rtx_SET (gen_rtx_REG (word_mode, regnos[i]),
                         gen_rtx_MEM (word_mode, above_top (i)));
      MEM_NOTRAP_P (SET_SRC (XVECEXP (body, 0, i + 2))) = true;
    }
  return body;
}

void
fold (rtx_insn *release, rtx_insn *pop)
{
  std::vector<unsigned> regnos = popped_by (pop);
  if (regnos.empty ())
    return;
  unsigned words = released_words (release);
  for (unsigned regno = regnos.front (); words > 0 && regno-- > 0;)
    if (processor::is_short_register (regno) && !fixed_regs[regno]
        && !global_regs[regno] && crtl->abi->clobbers_full_reg_p (regno)
        && !bitmap_bit_p (df->exit_block_uses, regno))
      {
        regnos.insert (regnos.begin (), regno);
        words--;
      }
  if (words > 0)
    return;
  validate_change (pop, &PATTERN (pop), pop_and_return (regnos), true);
  if (!verify_changes (0)
      || !claim_change (pass_id::registers, current_function_decl,
                        INSN_LOCATION (pop)))
    return cancel_changes (0);
  confirm_change_group ();
  for (rtx_insn *insn = release, *next; insn != pop; insn = next)
    if (next = NEXT_INSN (insn); NONDEBUG_INSN_P (insn))
      delete_insn (insn);
  remark_done (pass_id::registers, current_function_decl, INSN_LOCATION (pop),
               "popped the frame along with the saved registers");
}

} // namespace

void
fold_frame_into_pops ()
{
  if (!processor::pops_any_registers () || frame_pointer_needed
      || flag_zero_call_used_regs > zero_regs_flags::SKIP
      || lookup_attribute ("zero_call_used_regs",
                           DECL_ATTRIBUTES (current_function_decl)))
    return;
  for (edge way : EXIT_BLOCK_PTR_FOR_FN (cfun)->preds)
    {
      rtx_insn *pop = BB_END (way->src), *before = pop;
      if (!JUMP_P (pop) || RTX_FRAME_RELATED_P (pop))
        continue;
      do
        before = prev_nonnote_nondebug_insn_bb (before);
      while (before && NONJUMP_INSN_P (before) && is_stack_marker (before));
      if (before && NONJUMP_INSN_P (before) && released_words (before))
        fold (before, pop);
    }
}

} // namespace peepx::registers
