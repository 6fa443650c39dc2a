#include "constants/values/edit.h"

#include "constants/targets/target.h"
#include "support/remarks.h"

namespace peepx::constants
{
namespace
{

bool
holds_flags (const HARD_REG_SET &live)
{
  unsigned flags = INVALID_REGNUM, second;
  return targetm.fixed_condition_code_regs (&flags, &second)
         && TEST_HARD_REG_BIT (live, flags);
}

/* Registers are allocated, so nothing would mend a constraint that fails.  */
bool
is_instruction (rtx_insn *insn)
{
  if (recog_memoized (insn) < 0)
    return false;
  extract_insn (insn);
  return constrain_operands (1, get_enabled_alternatives (insn));
}

/* Puts OTHER in place of REG throughout the value at WHOLE, unless that steps a
   register or reads more than the mode of REG.  */
bool
replace_register (rtx *whole, const_rtx reg, unsigned other)
{
  subrtx_ptr_iterator::array_type array;
  FOR_EACH_SUBRTX_PTR (place, array, whole, NONCONST)
    {
      const_rtx x = **place;
      if (GET_RTX_CLASS (GET_CODE (x)) == RTX_AUTOINC)
        return false;
      if (!REG_P (x) || !reg_overlap_mentioned_p (reg, x))
        continue;
      if (REG_NREGS (x) > 1 || partial_subreg_p (GET_MODE (reg), GET_MODE (x)))
        return false;
      **place = gen_rtx_REG (GET_MODE (x), other);
    }
  return true;
}

} // namespace

int
live_insn::bytes () const
{
  /* GCC's attributes would otherwise use operands from before an edit.  */
  recog_data.insn = nullptr;
  return bytes_of (insn, holds_flags (live));
}

bool
live_insn::kills (const_rtx reg) const
{
  const_rtx set = PATTERN (insn);
  return !TEST_HARD_REG_BIT (live, REGNO (reg))
         || (GET_CODE (set) == SET && REG_P (SET_DEST (set))
             && REGNO (SET_DEST (set)) == REGNO (reg));
}

HOST_WIDE_INT
live_insn::offset () const
{
  return base_and_offset (*plain_access_in (insn)).second;
}

std::vector<live_insn>
live_insns_of (basic_block bb)
{
  std::vector<live_insn> insns;
  auto_bitmap live;
  bitmap_copy (live, DF_LR_OUT (bb));
  df_simulate_initialize_backwards (bb, live);
  rtx_insn *insn;
  FOR_BB_INSNS_REVERSE (bb, insn)
    if (NONDEBUG_INSN_P (insn))
      {
        insns.push_back ({ insn, {} });
        reg_set_to_hard_reg_set (&insns.back ().live, live);
        df_simulate_one_insn_backwards (bb, insn, live);
      }
  std::reverse (insns.begin (), insns.end ());
  return insns;
}

bool
may_edit (rtx_insn *insn)
{
  return NONJUMP_INSN_P (insn) && !insn->deleted ()
         && recog_memoized (insn) >= 0 && !RTX_FRAME_RELATED_P (insn)
         && !prologue_epilogue_contains (insn)
         && GET_CODE (PATTERN (insn)) != COND_EXEC && single_set (insn)
         && !find_reg_note (insn, REG_ARGS_SIZE, NULL_RTX)
         && !insn_could_throw_p (insn);
}

rtx *
plain_access_in (rtx_insn *insn)
{
  rtx set = PATTERN (insn);
  if (GET_CODE (set) != SET || !may_edit (insn))
    return nullptr;
  rtx *place = MEM_P (SET_DEST (set)) ? &SET_DEST (set) : &SET_SRC (set);
  if (GET_CODE (*place) == ZERO_EXTEND || GET_CODE (*place) == SIGN_EXTEND)
    place = &XEXP (*place, 0);
  /* A store that computes, such as an atomic one, may have no other form.  */
  if (!MEM_P (*place) || !ADDR_SPACE_GENERIC_P (MEM_ADDR_SPACE (*place))
      || known_gt (GET_MODE_SIZE (GET_MODE (*place)), UNITS_PER_WORD)
      || GET_MODE (*place) == BLKmode
      || (MEM_P (SET_DEST (set)) && !REG_P (SET_SRC (set))
          && !CONSTANT_P (SET_SRC (set))))
    return nullptr;
  return REG_P (base_and_offset (*place).first) ? place : nullptr;
}

std::pair<rtx, HOST_WIDE_INT>
base_and_offset (const_rtx access)
{
  rtx address = XEXP (access, 0);
  if (GET_CODE (address) == PLUS && CONST_INT_P (XEXP (address, 1)))
    return { XEXP (address, 0), INTVAL (XEXP (address, 1)) };
  return { address, 0 };
}

rtx
reading_other (rtx_insn *insn, const_rtx reg, unsigned other)
{
  if (!(may_edit (insn) || (any_condjump_p (insn) && onlyjump_p (insn)))
      || multiple_sets (insn))
    return nullptr;
  rtx pattern = copy_rtx (PATTERN (insn));
  rtx set = GET_CODE (pattern) == PARALLEL ? XVECEXP (pattern, 0, 0) : pattern;
  if (GET_CODE (set) != SET
      || !(OBJECT_P (SET_DEST (set)) || SET_DEST (set) == pc_rtx))
    return nullptr;
  if (!replace_register (&SET_SRC (set), reg, other)
      || (MEM_P (SET_DEST (set))
          && !replace_register (&SET_DEST (set), reg, other)))
    return nullptr;
  /* Another part of the pattern may read it too.  */
  return reg_referenced_p (reg, pattern) ? nullptr : pattern;
}

void
edit::replace (const live_insn &at, rtx *place, rtx by)
{
  replacements.push_back ({ &at, place, by });
}

void
edit::readdress (const live_insn &at, rtx address)
{
  rtx *place = plain_access_in (at.insn);
  replace (at, place, replace_equiv_address_nv (*place, address));
}

void
edit::remove (const live_insn &at)
{
  removals.push_back (&at);
}

void
edit::insert (const live_insn &at, rtx to, rtx from)
{
  insertions.emplace_back (&at, make_insn_raw (gen_rtx_SET (to, from)));
}

std::optional<int>
edit::saving () const
{
  int bytes = other_savings;
  for (const live_insn *gone : removals)
    bytes += gone->bytes ();
  for (const auto &[at, insn] : insertions)
    {
      if (!is_instruction (insn))
        return std::nullopt;
      bytes -= live_insn{ insn, at->live }.bytes ();
    }
  for (const replacement &each : replacements)
    {
      bytes += each.at->bytes ();
      validate_change (each.at->insn, each.place, each.by, true);
      const bool is_valid = verify_changes (0);
      bytes -= is_valid ? each.at->bytes () : 0;
      cancel_changes (0);
      if (!is_valid)
        return std::nullopt;
    }
  return bytes;
}

bool
edit::commit (const char *what) const
{
  const location_t where = INSN_LOCATION (
      (replacements.empty () ? removals[0] : replacements[0].at)->insn);
  if (!claim_change (pass_id::constants, cfun->decl, where))
    return false;
  for (const auto &[at, insn] : insertions)
    emit_insn_before_setloc (PATTERN (insn), at->insn,
                             INSN_LOCATION (at->insn));
  for (const replacement &each : replacements)
    {
      const bool is_valid
          = validate_change (each.at->insn, each.place, each.by, false);
      gcc_assert (is_valid);
    }
  for (const live_insn *gone : removals)
    delete_insn (gone->insn);
  remark_done (pass_id::constants, cfun->decl, where, what);
  return true;
}

void
best_edit::offer (const edit &other, const char *text)
{
  if (const int bytes = other.saving ().value_or (0); bytes > saving)
    best = other, saving = bytes, what = text;
}

} // namespace peepx::constants
