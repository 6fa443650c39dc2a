/* GCC mostly computes values in the order of the source.  A value that is made
   long before its use takes a register all the while, and the short registers
   are few:

     a = p[0];  b = p[1];  c = p[2];         a = p[0];  q[0] = a + 1;
     q[0] = a + 1;  q[1] = b + 2;      =>    b = p[1];  q[1] = b + 2;
     q[2] = c + 3;                           c = p[2];  q[2] = c + 3;

   Going backwards through a block, an instruction moves down to the first one
   that reads its result, if that keeps fewer of its inputs alive than it frees.
   An input whose own instruction can follow counts for nothing.  */

#include "registers/order/sink.h"

#include "support/gcc.h"

#include <valtrack.h>

#include "registers/rtl/read.h"
#include "registers/targets/target.h"
#include "support/remarks.h"

namespace peepx::registers
{
namespace
{

/* How many instructions one may pass.  */
constexpr int max_distance = 60;

/* How long a chain of producers is looked at.  */
constexpr int max_depth = 3;

bool
names_hard_register (df_ref first)
{
  for (df_ref ref = first; ref; ref = DF_REF_NEXT_LOC (ref))
    if (HARD_REGISTER_NUM_P (DF_REF_REGNO (ref))
        && DF_REF_REGNO (ref) != FRAME_POINTER_REGNUM
        && DF_REF_REGNO (ref) != ARG_POINTER_REGNUM
        && !(DF_REF_REGNO (ref) == flags_regno ()
             && DF_REF_FLAGS_IS_SET (ref, DF_REF_MUST_CLOBBER)))
      return true;
  return false;
}

/* The assignment, if INSN does nothing but to compute a pseudo that has no
   other, and at most spoils the flags.  */
rtx
movable_set (rtx_insn *insn)
{
  if (!NONJUMP_INSN_P (insn) || insn_could_throw_p (insn)
      || side_effects_p (PATTERN (insn)) || multiple_sets (insn)
      || recog_memoized (insn) < 0 || names_hard_register (DF_INSN_DEFS (insn))
      || names_hard_register (DF_INSN_USES (insn))
      || find_reg_note (insn, REG_EQUIV, nullptr))
    return nullptr;
  const rtx set = single_set (insn);
  if (!set || !REG_P (SET_DEST (set))
      || !SCALAR_INT_MODE_P (GET_MODE (SET_DEST (set)))
      || DF_REG_DEF_COUNT (REGNO (SET_DEST (set))) != 1
      || reg_mentioned_p (SET_DEST (set), SET_SRC (set)))
    return nullptr;
  df_ref ref;
  FOR_EACH_INSN_DEF (ref, insn)
    if (DF_REF_REG (ref) != SET_DEST (set)
        && DF_REF_REGNO (ref) != flags_regno ())
      return nullptr;
  /* A call may change how floating-point numbers are rounded.  */
  FOR_EACH_INSN_USE (ref, insn)
    if (FLOAT_MODE_P (GET_MODE (DF_REF_REG (ref))))
      return nullptr;
  return set;
}

/* The one instruction that writes REGNO, if no other than one reads it.  */
rtx_insn *
private_producer (unsigned regno)
{
  if (DF_REG_DEF_COUNT (regno) != 1)
    return nullptr;
  int uses = 0;
  for (df_ref use = DF_REG_USE_CHAIN (regno); use; use = DF_REF_NEXT_REG (use))
    if (!DEBUG_INSN_P (DF_REF_INSN (use)) && ++uses > 1)
      return nullptr;
  return DF_REF_INSN (DF_REG_DEF_CHAIN (regno));
}

/* Whether the value of SET may be computed after OTHER as well as before.  */
bool
may_pass (const_rtx set, rtx_insn *other)
{
  return !modified_in_p (SET_SRC (set), other)
         && !volatile_insn_p (PATTERN (other))
         && !(contains_mem_rtx_p (SET_SRC (set))
              && (CALL_P (other) || volatile_refs_p (PATTERN (other))));
}

class sinker
{
public:
  explicit sinker (basic_block);

  /* Calls MAY_MOVE before each move, and stops if that says no.  */
  bool run (const std::function<bool (rtx_insn *)> &may_move);

private:
  rtx_insn *destination (rtx_insn *, const_rtx set) const;
  bool reaches (rtx_insn *, const rtx_insn *target) const;
  int inputs_kept_alive (rtx_insn *, rtx_insn *target, int depth) const;
  bool pays (rtx_insn *, rtx_insn *target) const;
  void move (rtx_insn *, rtx set, rtx_insn *target);

  const basic_block block;
  /* Last first, as they stood.  */
  std::vector<rtx_insn *> insns;
  /* These grow towards the end.  An instruction that has moved has that of the
     one which it went before.  */
  std::unordered_map<const rtx_insn *, int> positions;
  /* By pseudo, the position of its last reader in the block.  */
  std::unordered_map<unsigned, int> last_uses;
  /* Those before which a hard register is live.  Nothing goes there, since the
     allocator might need that register for it.  */
  std::unordered_set<const rtx_insn *> closed;
  /* Those before which the block has more values of its own than there are
   * short registers.  */
  std::unordered_set<const rtx_insn *> crowded;
};

sinker::sinker (basic_block block) : block (block)
{
  int short_registers = 0;
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    short_registers
        += TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], regno)
           && !fixed_regs[regno] && processor::is_short_register (regno);
  int pseudos = 0, hard = 0;
  auto_bitmap live;
  const auto count = [&] (unsigned regno, int by) {
    if (!HARD_REGISTER_NUM_P (regno))
      pseudos += by
                 * !(bitmap_bit_p (DF_LR_IN (block), regno)
                     || bitmap_bit_p (DF_LR_OUT (block), regno));
    else if (regno == flags_regno ()
             || (!fixed_regs[regno] && regno != HARD_FRAME_POINTER_REGNUM
                 && regno != processor::link_register ()))
      hard += by;
  };
  unsigned regno;
  bitmap_iterator iterator;
  bitmap_copy (live, DF_LR_OUT (block));
  EXECUTE_IF_SET_IN_BITMAP (live, 0, regno, iterator)
    count (regno, 1);

  rtx_insn *insn;
  FOR_BB_INSNS_REVERSE (block, insn)
    {
      if (!NONDEBUG_INSN_P (insn))
        continue;
      insns.push_back (insn);
      const int position = positions[insn] = -int (insns.size ());
      df_ref ref;
      FOR_EACH_INSN_DEF (ref, insn)
        if (bitmap_clear_bit (live, DF_REF_REGNO (ref)))
          count (DF_REF_REGNO (ref), -1);
      FOR_EACH_INSN_USE (ref, insn)
        {
          last_uses.try_emplace (DF_REF_REGNO (ref), position);
          if (bitmap_set_bit (live, DF_REF_REGNO (ref)))
            count (DF_REF_REGNO (ref), 1);
        }
      if (hard > 0)
        closed.insert (insn);
      if (pseudos > short_registers)
        crowded.insert (insn);
    }
}

/* The instruction before which INSN should go, if it can move.  */
rtx_insn *
sinker::destination (rtx_insn *insn, const_rtx set) const
{
  rtx_insn *target = nullptr;
  int distance = 0;
  for (rtx_insn *next = insn;
       next != BB_END (block) && distance < max_distance;)
    {
      next = NEXT_INSN (next);
      if (!NONDEBUG_INSN_P (next))
        continue;
      if (distance++ > 0 && !closed.count (next))
        target = next;
      if (df_find_use (next, SET_DEST (set)))
        return target;
      if (!may_pass (set, next))
        break;
    }
  return nullptr;
}

bool
sinker::reaches (rtx_insn *insn, const rtx_insn *target) const
{
  const_rtx set = BLOCK_FOR_INSN (insn) == block ? movable_set (insn) : nullptr;
  if (!set || positions.at (insn) >= positions.at (target))
    return false;
  int distance = 0;
  for (insn = NEXT_INSN (insn); insn != target; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn)
        && (++distance >= max_distance || !may_pass (set, insn)))
      return false;
  return true;
}

int
sinker::inputs_kept_alive (rtx_insn *insn, rtx_insn *target, int depth) const
{
  int kept = 0;
  df_ref use;
  FOR_EACH_INSN_USE (use, insn)
    if (const unsigned regno = DF_REF_REGNO (use);
        !bitmap_bit_p (DF_LR_OUT (block), regno)
        && last_uses.at (regno) < positions.at (target))
      {
        rtx_insn *producer = depth < max_depth && !HARD_REGISTER_NUM_P (regno)
                                 ? private_producer (regno)
                                 : nullptr;
        kept += !producer || !reaches (producer, target)
                || inputs_kept_alive (producer, target, depth + 1) > 0;
      }
  return kept;
}

/* Where registers are plenty, another order would only make code less alike.
   An even trade makes way for the instructions above.  */
bool
sinker::pays (rtx_insn *insn, rtx_insn *target) const
{
  bool passes_call = false, passes_crowd = false;
  for (rtx_insn *passed = NEXT_INSN (insn); passed != target;
       passed = NEXT_INSN (passed))
    {
      passes_call |= CALL_P (passed);
      passes_crowd |= crowded.count (passed);
    }
  return (passes_call || passes_crowd)
         && inputs_kept_alive (insn, target, 0)
                <= (passes_crowd && !passes_call);
}

void
sinker::move (rtx_insn *insn, rtx set, rtx_insn *target)
{
  for (rtx_insn *passed = insn; passed != target; passed = NEXT_INSN (passed))
    if (const_rtx note = NONDEBUG_INSN_P (passed)
                             ? find_reg_equal_equiv_note (passed)
                             : nullptr;
        note
        && (passed == insn ? !CONSTANT_P (XEXP (note, 0))
                           : reg_mentioned_p (SET_DEST (set), note)))
      remove_reg_equal_equiv_notes (passed);
  /* With -g or without, it goes right behind the instruction before TARGET.  */
  rtx_insn *before = prev_nonnote_nondebug_insn (target);
  if (MAY_HAVE_DEBUG_BIND_INSNS)
    propagate_for_debug (insn, before, SET_DEST (set), SET_SRC (set), block);
  reorder_insns (insn, insn, before);

  const int position = positions[insn] = positions.at (target);
  closed.erase (insn);
  df_ref use;
  FOR_EACH_INSN_USE (use, insn)
    {
      int &last = last_uses.at (DF_REF_REGNO (use));
      last = std::max (last, position);
    }
}

bool
sinker::run (const std::function<bool (rtx_insn *)> &may_move)
{
  for (rtx_insn *insn : insns)
    if (const rtx set = movable_set (insn))
      if (rtx_insn *target = destination (insn, set);
          target && pays (insn, target))
        {
          if (!may_move (insn))
            return false;
          move (insn, set, target);
        }
  return true;
}

} // namespace

void
sink_computations ()
{
  if (!processor::is_known () || cfun->calls_setjmp)
    return;
  df_analyze ();
  unsigned moved = 0;
  const auto may_move = [&] (rtx_insn *insn) {
    if (moved == 0
        && !claim_change (pass_id::registers, current_function_decl,
                          INSN_LOCATION (insn)))
      return false;
    moved++;
    return true;
  };
  /* What an earlier pass found out about pointers may no longer hold.  */
  init_alias_analysis ();
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (!sinker (block).run (may_move))
      break;
  end_alias_analysis ();
  if (moved)
    remark_done (pass_id::registers, current_function_decl, UNKNOWN_LOCATION,
                 "moved " + std::to_string (moved)
                     + (moved == 1 ? " instruction" : " instructions")
                     + " closer to the use of the result");
}

} // namespace peepx::registers
