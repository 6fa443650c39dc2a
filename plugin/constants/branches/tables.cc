/* Gives a jump table two bytes for each case, where GCC gives it an address:

           jmp   *table(,%rdi,8)             movswq table(,%rdi,2), %rax
                                             lea    .L5(%rax), %rax
                                    =>       jmp    *%rax
     table: .quad .L5                 table: .2byte .L5-.L5
            .quad .L9                        .2byte .L9-.L5

   The instructions that scale the index and load the entry are changed where
   they stand.  This runs late, when the size of the function has a bound.  */

#include "constants/branches/branches.h"

#include "constants/branches/table-text.h"
#include "constants/debug-values.h"
#include "constants/targets/target.h"
#include "support/remarks.h"

namespace peepx::constants
{
namespace
{

bool
overwrites (const rtx_insn *insn, const_rtx reg)
{
  const_rtx set = single_set (insn);
  return set && REG_P (SET_DEST (set)) && REGNO (SET_DEST (set)) == REGNO (reg);
}

int
reads_of (const_rtx reg, const_rtx value)
{
  int count = 0;
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, value, NONCONST)
    count += REG_P (*part) && REGNO (*part) == REGNO (reg);
  return count;
}

/* The instructions that lead to a jump through a table.  */
class dispatch
{
public:
  dispatch (rtx_insn *jump, rtx_code_label *label, rtx_jump_table_data *table);

  /* Makes the change if it is possible.  */
  bool narrow ();

private:
  bool is_dead_after (const_rtx reg, rtx_insn *insn) const;
  rtx_insn *feeder (const_rtx reg, rtx_insn *user) const;
  bool find_load ();
  bool is_table (const_rtx x, rtx_insn *user) const;
  bool rescale_index (rtx x, rtx_insn *user);
  bool rescale ();
  rtx free_register (const_rtx taken) const;
  rtx_insn *adding_anchor (rtx target, const std::string &name) const;
  rtx load_halfword (rtx target);

  rtx_insn *const jump;
  rtx_code_label *const label;
  rtx_jump_table_data *const table;
  const basic_block bb;
  const int entry_bytes;
  /* What loads the entry, which may be the jump, and what then adds the
     address of the table to it, if anything.  */
  rtx_insn *load = nullptr, *sum = nullptr;
  rtx entry = nullptr;
  /* The first instruction that changes.  */
  rtx_insn *scaling = nullptr;
};

dispatch::dispatch (rtx_insn *jump, rtx_code_label *label,
                    rtx_jump_table_data *table)
    : jump (jump), label (label), table (table), bb (BLOCK_FOR_INSN (jump)),
      entry_bytes (GET_MODE_SIZE (table->get_data_mode ()))
{
}

bool
dispatch::is_dead_after (const_rtx reg, rtx_insn *insn) const
{
  while (insn != jump)
    {
      insn = NEXT_INSN (insn);
      if (!NONDEBUG_INSN_P (insn))
        continue;
      if (CALL_P (insn) || reg_referenced_p (reg, PATTERN (insn)))
        return false;
      if (overwrites (insn, reg))
        return true;
    }
  return !REGNO_REG_SET_P (df_get_live_out (bb), REGNO (reg));
}

/* The instruction that sets REG for USER, and for nothing else.  */
rtx_insn *
dispatch::feeder (const_rtx reg, rtx_insn *user) const
{
  if (!REG_P (reg) || reads_of (reg, SET_SRC (single_set (user))) != 1
      || !(overwrites (user, reg) || is_dead_after (reg, user)))
    return nullptr;
  rtx_insn *insn = user;
  while ((insn = prev_nonnote_nondebug_insn_bb (insn)) && NONJUMP_INSN_P (insn))
    if (reg_set_p (reg, insn))
      return !multiple_sets (insn) && overwrites (insn, reg) ? insn : nullptr;
    else if (reg_referenced_p (reg, PATTERN (insn)))
      break;
  return nullptr;
}

bool
dispatch::find_load ()
{
  const auto try_load = [&] (rtx_insn *insn) {
    rtx value = insn ? SET_SRC (single_set (insn)) : pc_rtx;
    entry = GET_CODE (value) == SIGN_EXTEND ? XEXP (value, 0) : value;
    load = insn;
    return MEM_P (entry) && MEM_READONLY_P (entry)
           && GET_MODE (entry) == table->get_data_mode ();
  };
  rtx_insn *const last = feeder (SET_SRC (single_set (jump)), jump);
  if (GET_CODE (PATTERN (table)) == ADDR_VEC)
    return try_load (jump) || try_load (last);
  sum = last;
  const_rtx terms = sum ? SET_SRC (single_set (sum)) : pc_rtx;
  if (GET_CODE (terms) == PLUS)
    for (int side : { 0, 1 })
      if (is_table (XEXP (terms, side), sum))
        return try_load (feeder (XEXP (terms, 1 - side), sum));
  return false;
}

/* Whether USER reads X as the very address of the table.  */
bool
dispatch::is_table (const_rtx x, rtx_insn *user) const
{
  if (REG_P (x))
    {
      rtx_insn *insn = prev_nonnote_nondebug_insn_bb (user);
      while (insn && NONJUMP_INSN_P (insn) && !reg_set_p (x, insn))
        insn = prev_nonnote_nondebug_insn_bb (insn);
      if (!insn || !NONJUMP_INSN_P (insn) || !overwrites (insn, x))
        return false;
      x = SET_SRC (single_set (insn));
      if (GET_CODE (x) == LO_SUM)
        x = XEXP (x, 1);
    }
  return GET_CODE (x) == LABEL_REF && label_ref_label (x) == label;
}

/* If USER reads X as an index times the size of an entry, adds to the pending
   changes that it is to be times two.  */
bool
dispatch::rescale_index (rtx x, rtx_insn *user)
{
  if (rtx_insn *source = feeder (x, user))
    x = SET_SRC (single_set (user = source));
  const int shift = exact_log2 (entry_bytes);
  const auto change_to = [&] (int number) {
    scaling = user;
    return validate_change (user, &XEXP (x, 1), GEN_INT (number), true);
  };
  if (GET_CODE (x) == MULT)
    return XEXP (x, 1) == GEN_INT (entry_bytes) && change_to (2);
  if (GET_CODE (x) == ASHIFT)
    return XEXP (x, 1) == GEN_INT (shift) && change_to (1);
  /* This pair of shifts also extends an index of 32 bits.  */
  rtx_insn *const first
      = GET_CODE (x) == LSHIFTRT ? feeder (XEXP (x, 0), user) : nullptr;
  return first && GET_CODE (SET_SRC (single_set (first))) == ASHIFT
         && XEXP (SET_SRC (single_set (first)), 1) == GEN_INT (32)
         && XEXP (x, 1) == GEN_INT (32 - shift) && change_to (31);
}

/* The address of the entry must be the table and the index, and no more.  With
   no check of the range, GCC may have folded the lowest case into it.  */
bool
dispatch::rescale ()
{
  rtx address = XEXP (entry, 0);
  rtx_insn *user = load;
  if (rtx_insn *source = feeder (address, user))
    address = SET_SRC (single_set (user = source));
  if (GET_CODE (address) != PLUS)
    return false;
  for (int side : { 0, 1 })
    if (is_table (XEXP (address, side), user))
      return rescale_index (XEXP (address, 1 - side), user);
  return false;
}

/* A register other than TAKEN that may be overwritten just before the jump.  */
rtx
dispatch::free_register (const_rtx taken) const
{
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    if (TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], regno)
        && !fixed_regs[regno] && crtl->abi->clobbers_full_reg_p (regno)
        && df_regs_ever_live_p (regno) && targetm.hard_regno_scratch_ok (regno)
        && !REGNO_REG_SET_P (df_get_live_out (bb), regno)
        && !(taken && REGNO (taken) == regno))
      return gen_rtx_REG (Pmode, regno);
  return nullptr;
}

/* The instructions that add the anchor, which is NAME, to TARGET.  Null if
   there are none such.  */
rtx_insn *
dispatch::adding_anchor (rtx target, const std::string &name) const
{
  rtx anchor = gen_rtx_LABEL_REF (
      Pmode, XEXP (RTVEC_ELT (table->get_labels (), 0), 0));
  if (traits ().own_address)
    anchor = gen_rtx_ASM_OPERANDS (
        Pmode, ggc_strdup ((name + ":\t" + traits ().own_address).c_str ()),
        "=r", 0, rtvec_alloc (0), rtvec_alloc (0), rtvec_alloc (0),
        UNKNOWN_LOCATION);
  rtx spare = free_register (target);
  const bool is_direct = !traits ().own_address && !flag_pic;
  if (!is_direct && !spare)
    return nullptr;
  start_sequence ();
  if (!is_direct)
    emit_insn (gen_rtx_SET (spare, anchor));
  emit_insn (gen_rtx_SET (
      target, gen_rtx_PLUS (Pmode, target, is_direct ? anchor : spare)));
  rtx_insn *const insns = get_insns ();
  end_sequence ();
  for (rtx_insn *insn = insns; insn; insn = NEXT_INSN (insn))
    if (insn_invalid_p (insn, false))
      return nullptr;
  return insns;
}

/* Adds to the pending changes that TARGET is to get the entry.  If the jump
   loaded that itself, returns the pattern of a load to go before it.  */
rtx
dispatch::load_halfword (rtx target)
{
  const auto load_into = [&] (rtx reg) {
    return gen_rtx_SET (
        reg,
        gen_rtx_SIGN_EXTEND (Pmode, gen_const_mem (HImode, XEXP (entry, 0))));
  };
  validate_change (jump, &SET_SRC (single_set (jump)), target, true);
  if (load == jump)
    return load_into (target);
  rtx loaded = gen_rtx_REG (Pmode, REGNO (SET_DEST (single_set (load))));
  validate_change (load, &PATTERN (load), load_into (loaded), true);
  if (sum)
    validate_change (sum, &PATTERN (sum), gen_rtx_SET (target, loaded), true);
  return nullptr;
}

bool
dispatch::narrow ()
{
  if (!find_load ())
    return false;
  rtx target = load == jump
                   ? free_register (nullptr)
                   : gen_rtx_REG (Pmode, REGNO (SET_SRC (single_set (jump))));
  const std::string anchor
      = traits ().own_address
            ? label_name ("Lpeepx_cases", CODE_LABEL_NUMBER (label))
            : label_name ("L", CODE_LABEL_NUMBER (XEXP (
                                   RTVEC_ELT (table->get_labels (), 0), 0)));
  rtx_insn *const added = target ? adding_anchor (target, anchor) : nullptr;
  const bool is_scaled = added && rescale ();
  rtx new_load = is_scaled ? load_halfword (target) : nullptr;
  if (!is_scaled || !verify_changes (0)
      || (new_load && insn_invalid_p (make_insn_raw (new_load), false))
      || !claim_change (pass_id::constants, cfun->decl, INSN_LOCATION (jump)))
    {
      cancel_changes (0);
      return false;
    }
  confirm_change_group ();
  if (scaling != load)
    forget_debug_values (NEXT_INSN (scaling), jump,
                         SET_DEST (single_set (scaling)));
  if (sum && noop_move_p (sum))
    delete_insn (sum);
  if (new_load)
    emit_insn_before_setloc (new_load, jump, INSN_LOCATION (jump));
  emit_insn_before_setloc (added, jump, INSN_LOCATION (jump));
  write_table_as_halfwords (label, anchor);
  return true;
}

/* One line of an asm may come to any number of bytes.  */
bool
is_asm_with_text (rtx pattern)
{
  if (const_rtx operands = extract_asm_operands (pattern))
    return *ASM_OPERANDS_TEMPLATE (operands);
  if (GET_CODE (pattern) == PARALLEL)
    pattern = XVECEXP (pattern, 0, 0);
  return GET_CODE (pattern) == ASM_INPUT && *XSTR (pattern, 0);
}

/* Whether any two places in the function are within a signed halfword.  GCC's
   lengths for x86 are not always upper bounds, so there is a margin.  */
bool
is_small_enough ()
{
  constexpr int most_bytes = 30000, least_length = 5;
  int bytes = 0;
  for (rtx_insn *insn = get_insns (); insn && bytes <= most_bytes;
       insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn) && is_asm_with_text (PATTERN (insn)))
      return false;
    else if (NONDEBUG_INSN_P (insn))
      bytes += std::max (get_attr_length (insn), least_length);
  return bytes <= most_bytes;
}

} // namespace

void
narrow_jump_tables (function *fn)
{
  constexpr int added_bytes = 10;
  std::optional<bool> fits;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    {
      rtx_insn *label;
      rtx_jump_table_data *table;
      /* At -Os, the switch of an interpreter gets no instruction more.  */
      if (!tablejump_p (BB_END (bb), &label, &table)
          || !single_set (BB_END (bb))
          || (optimize_size < 2
              && bb->count > ENTRY_BLOCK_PTR_FOR_FN (fn)->count))
        continue;
      const int saving = GET_NUM_ELEM (table->get_labels ())
                             * (GET_MODE_SIZE (table->get_data_mode ()) - 2)
                         - added_bytes;
      if (saving <= 0)
        continue;
      if (!fits)
        {
          fits = is_small_enough ();
          df_analyze ();
        }
      const location_t where = INSN_LOCATION (BB_END (bb));
      if (!*fits)
        remark_missed (
            pass_id::constants, fn->decl, where,
            "the function may be too large for a jump table of halfwords");
      else if (dispatch (BB_END (bb), as_a<rtx_code_label *> (label), table)
                   .narrow ())
        remark_done (pass_id::constants, fn->decl, where,
                     "gave a jump table two bytes for each case, to save about "
                         + std::to_string (saving) + " bytes");
    }
  if (fits)
    {
      rebuild_jump_labels (get_insns ());
      df_analyze ();
    }
}

} // namespace peepx::constants
