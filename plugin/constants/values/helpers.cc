/* Spends one instruction and a free register where that shortens several
   others.  The register holds a base from which fields are within reach of the
   short forms, or a constant that is stored again and again:

     strb.w r0, [sp, #4]           add   r3, sp, #4
     strb.w r1, [sp, #5]    =>     strb  r0, [r3]
     strb.w r2, [sp, #6]           strb  r1, [r3, #1]
                                   strb  r2, [r3, #2]

   Registers are allocated by now, so this never causes a spill.  */

#include "constants/values/values.h"

#include "constants/debug-values.h"
#include "constants/values/edit.h"
#include "constants/values/state.h"

namespace peepx::constants
{
namespace
{

/* For how many instructions a helper may serve.  */
constexpr size_t helper_reach = 24;

/* The registers that may be overwritten wherever they are dead.  One that the
   function uses anyway has been saved if need be, unless the prologue covers
   only some of the paths.  */
std::vector<unsigned>
spare_registers ()
{
  const bool saves_everywhere
      = !crtl->shrink_wrapped && !crtl->shrink_wrapped_separate;
  std::vector<unsigned> spare;
  for (unsigned regno : tracked_registers ())
    if (!fixed_regs[regno] && df_regs_ever_live_p (regno)
        && targetm.hard_regno_scratch_ok (regno)
        && !(frame_pointer_needed && regno == HARD_FRAME_POINTER_REGNUM)
        && (saves_everywhere || crtl->abi->clobbers_full_reg_p (regno)))
      spare.push_back (regno);
  return spare;
}

/* The number that AT stores, or null.  */
rtx *
stored_number (const live_insn &at)
{
  rtx set = PATTERN (at.insn);
  return GET_CODE (set) == SET && MEM_P (SET_DEST (set))
                 && CONST_INT_P (SET_SRC (set))
                 && known_le (GET_MODE_SIZE (GET_MODE (SET_DEST (set))),
                              UNITS_PER_WORD)
                 && may_edit (at.insn)
             ? &SET_SRC (set)
             : nullptr;
}

class helper_search
{
public:
  helper_search (basic_block bb, const std::vector<unsigned> &spare)
      : bb (bb), spare (spare), insns (live_insns_of (bb))
  {
  }

  bool run ();

private:
  /* Adds to the edit what an instruction gains from the helper, if anything. */
  using use_of_helper = std::function<void (edit &, const live_insn &, rtx)>;

  std::vector<size_t> users_from (size_t first, const_rtx base) const;
  void offer (best_edit &, const std::vector<size_t> &users, rtx content,
              const use_of_helper &) const;
  void offer_bases (best_edit &, size_t first) const;
  void offer_number (best_edit &, size_t first) const;

  const basic_block bb;
  const std::vector<unsigned> &spare;
  std::vector<live_insn> insns;
};

/* The long instructions from FIRST on that access memory through BASE while it
   has its value; or, if BASE is a number, that store it.  */
std::vector<size_t>
helper_search::users_from (size_t first, const_rtx base) const
{
  std::vector<size_t> users;
  for (size_t i = first; i < std::min (insns.size (), first + helper_reach);
       i++)
    {
      rtx_insn *const insn = insns[i].insn;
      if (!NONJUMP_INSN_P (insn) || INSN_CODE (insn) < 0
          || prologue_epilogue_contains (insn))
        break;
      const rtx *part
          = REG_P (base) ? plain_access_in (insn) : stored_number (insns[i]);
      if (part
          && rtx_equal_p (base,
                          REG_P (base) ? base_and_offset (*part).first : *part)
          && insns[i].bytes () > 2)
        users.push_back (i);
      if (REG_P (base) && reg_set_p (base, insn))
        break;
    }
  return users;
}

/* Offers to put CONTENT into each spare register, for as many of USERS as come
   before its next use.  */
void
helper_search::offer (best_edit &best, const std::vector<size_t> &users,
                      rtx content, const use_of_helper &use) const
{
  const live_insn &start = insns[users.front ()];
  for (unsigned regno : spare)
    {
      rtx helper = gen_rtx_REG (word_mode, regno);
      const auto takes = [&] (size_t i) {
        return TEST_HARD_REG_BIT (insns[i].live, regno)
               || reg_referenced_p (helper, PATTERN (insns[i].insn))
               || reg_set_p (helper, insns[i].insn);
      };
      if (takes (users[0]) || takes (users[1]))
        continue;
      edit change;
      change.insert (start, helper, content);
      for (size_t i = users[0], n = 0; n < users.size () && !takes (i); i++)
        if (i == users[n])
          {
            edit one;
            use (one, insns[i], helper);
            if (one.saving () > 0)
              use (change, insns[i], helper);
            n++;
          }
      best.offer (change, "shortened several accesses with a spare register");
    }
}

void
helper_search::offer_bases (best_edit &best, size_t first) const
{
  const rtx *access = plain_access_in (insns[first].insn);
  if (!access || Pmode != word_mode)
    return;
  const auto [base, offset] = base_and_offset (*access);
  const std::vector<size_t> users = users_from (first, base);
  if (users.size () < 2 || users[0] != first)
    return;
  /* The lowest offset from which the first user may still be reached.  */
  const int span
      = 31 * constant_lower_bound (GET_MODE_SIZE (GET_MODE (*access)));
  HOST_WIDE_INT anchor = offset & -4;
  for (size_t user : users)
    if (const HOST_WIDE_INT other = insns[user].offset () & -4;
        other >= offset - span)
      anchor = std::min (anchor, other);
  offer (best, users, plus_constant (Pmode, base, anchor),
         [&] (edit &change, const live_insn &at, rtx helper) {
           change.readdress (
               at, plus_constant (Pmode, helper, at.offset () - anchor));
         });
}

void
helper_search::offer_number (best_edit &best, size_t first) const
{
  const rtx *number = stored_number (insns[first]);
  if (!number)
    return;
  const std::vector<size_t> users = users_from (first, *number);
  if (users.size () > 1 && users[0] == first)
    offer (best, users, *number,
           [] (edit &change, const live_insn &at, rtx helper) {
             const machine_mode mode = GET_MODE (SET_DEST (PATTERN (at.insn)));
             change.replace (at, stored_number (at),
                             gen_rtx_REG (mode, REGNO (helper)));
           });
}

bool
helper_search::run ()
{
  bool changed = false;
  for (size_t i = 0; i < insns.size (); i++)
    {
      best_edit best;
      offer_bases (best, i);
      offer_number (best, i);
      if (!best.commit ())
        continue;
      changed = true;
      /* The helper is taken to be in use for as long as it can have users.  */
      rtx helper = SET_DEST (PATTERN (PREV_INSN (insns[i].insn)));
      forget_debug_values (insns[i].insn, BB_END (bb), helper);
      for (size_t n = i; n < std::min (insns.size (), i + helper_reach); n++)
        SET_HARD_REG_BIT (insns[n].live, REGNO (helper));
    }
  return changed;
}

} // namespace

bool
add_helper_registers (function *fn)
{
  const std::vector<unsigned> spare = spare_registers ();
  bool changed = false;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    /* At -Os, a loop gets no instruction more.  */
    if (optimize_size > 1 || bb->count <= ENTRY_BLOCK_PTR_FOR_FN (fn)->count)
      changed |= helper_search (bb, spare).run ();
  return changed;
}

} // namespace peepx::constants
