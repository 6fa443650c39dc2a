/* GCC's dataflow says which registers an instruction reads and writes.  One of
   them may be replaced only where the pattern has an operand with a constraint:
   that is the freedom which the allocator had.  All others are pinned.  */

#include "registers/rtl/describe.h"

#include <rtlhash.h>

#include "registers/targets/target.h"

namespace peepx::registers
{
namespace
{

/* Whether the registers of INSN matter to nothing but its own pattern.  */
bool
is_self_contained (rtx_insn *insn)
{
  if (recog_memoized (insn) < 0 || RTX_FRAME_RELATED_P (insn)
      || (epilogue_completed && prologue_epilogue_contains (insn)))
    return false;
  if (JUMP_P (insn))
    return any_condjump_p (insn);
  return !CALL_P (insn) && !volatile_insn_p (PATTERN (insn));
}

/* Whether X is the same wherever the function computes it.  */
bool
is_fixed_value (const_rtx x)
{
  if (MEM_P (x))
    return MEM_READONLY_P (x) && SYMBOL_REF_P (XEXP (x, 0))
           && CONSTANT_POOL_ADDRESS_P (XEXP (x, 0));
  if (GET_CODE (x) == HIGH)
    x = XEXP (x, 0);
  poly_int64 offset;
  /* A register would keep the address of the canary where a callee may save
     it, within reach of an overflow.  */
  return CONST_INT_P (x)
         || (SYMBOL_REF_P (strip_offset (const_cast<rtx> (x), &offset))
             && !crtl->stack_protect_guard);
}

} // namespace

describer::describer (const place_map &places) : places (places) {}

place_set
describer::places_for_class (reg_class wanted)
{
  if (!by_class[wanted])
    by_class[wanted] = places.of_registers (reg_class_contents[wanted]);
  return *by_class[wanted];
}

place_set
describer::places_for_mode (machine_mode mode)
{
  const auto [entry, is_new] = by_mode.try_emplace (mode);
  if (is_new)
    for_each_place (places.all_registers (), [&, entry = entry] (place each) {
      if (targetm.hard_regno_mode_ok (places.regno_at (each), mode)
          && hard_regno_nregs (places.regno_at (each), mode) == 1)
        entry->second |= only (each);
    });
  return entry->second;
}

/* The registers that some alternative allows.  */
place_set
describer::places_for_operand (rtx_insn *insn, int number)
{
  if (!REG_P (recog_data.operand[number]))
    return places.all_registers ();
  place_set allowed = 0;
  const alternative_mask enabled = get_enabled_alternatives (insn);
  for (int i = 0; i < recog_data.n_alternatives; i++)
    if (TEST_BIT (enabled, i))
      {
        const operand_alternative *row
            = &recog_op_alt[i * recog_data.n_operands];
        allowed |= row[number].anything_ok
                       ? places.all_registers ()
                       : places_for_class (alternative_class (row, number));
      }
  return allowed;
}

void
describer::find_choices (rtx_insn *insn, site &origin)
{
  extract_insn (insn);
  preprocess_constraints (insn);
  const auto add_choices = [&] (rtx *where, int number) {
    if (recog_data.constraints[number][0] == '\0')
      return;
    const place_set allowed = places_for_operand (insn, number);
    subrtx_ptr_iterator::array_type array;
    FOR_EACH_SUBRTX_PTR (part, array, where, NONCONST)
      if (**part && REG_P (**part))
        choices.emplace_back (*part, allowed);
  };
  for (int i = 0; i < recog_data.n_operands; i++)
    {
      add_choices (recog_data.operand_loc[i], i);
      if (recog_data.constraints[i][0] == '%' && recog_data.n_dups == 0
          && REG_P (recog_data.operand[i]) && REG_P (recog_data.operand[i + 1]))
        std::copy_n (recog_data.operand_loc + i, 2, origin.commutes);
    }
  for (int i = 0; i < recog_data.n_dups; i++)
    add_choices (recog_data.dup_loc[i], recog_data.dup_num[i]);
}

/* Notes that the instruction names HOME at WHERE, which may be null.  All reads
   of a place are one operand, and so are all writes.  */
void
describer::add (step &made, site &origin, place home, rtx *where, bool is_read,
                bool is_written, bool is_early)
{
  place_set allowed = only (home);
  unsigned width = UNITS_PER_WORD;
  auto choice = choices.end ();
  /* A value of several registers stays as it is.  */
  if (where && (MEM_P (*where) || (REG_P (*where) && REG_NREGS (*where) == 1)))
    {
      width = estimated_poly_value (GET_MODE_SIZE (GET_MODE (*where)));
      choice = std::find_if (
          choices.begin (), choices.end (),
          [&] (const auto &each) { return each.first == where; });
    }
  if (choice != choices.end ())
    allowed |= choice->second & places_for_mode (GET_MODE (*where));

  auto same = std::find_if (
      made.operands.begin (), made.operands.end (), [&] (const operand &each) {
        return each.web == home && each.is_written == is_written;
      });
  if (same == made.operands.end ())
    same = made.operands.insert (
        same, { home, false, is_written, false, 0, allowed });
  same->is_read |= is_read;
  same->is_early |= is_early;
  same->width = std::max<unsigned> (same->width, width);
  same->allowed &= allowed;
  if (choice != choices.end ())
    origin.mentions.push_back (
        { where, unsigned (same - made.operands.begin ()) });
}

void
describer::add_registers (rtx_insn *insn, step &made, site &origin)
{
  const auto location = [] (df_ref ref) {
    return DF_REF_CLASS (ref) == DF_REF_REGULAR && REG_P (DF_REF_REG (ref))
               ? DF_REF_LOC (ref)
               : nullptr;
  };
  df_ref ref;
  FOR_EACH_INSN_DEF (ref, insn)
    {
      const place home = places.of_register (DF_REF_REGNO (ref));
      if (home == nowhere)
        continue;
      if (DF_REF_FLAGS_IS_SET (ref, DF_REF_MAY_CLOBBER))
        made.clobbers |= only (home);
      else
        add (made, origin, home, location (ref),
             DF_REF_FLAGS_IS_SET (ref, DF_REF_PARTIAL | DF_REF_READ_WRITE),
             true,
             DF_REF_FLAGS_IS_SET (ref, DF_REF_PRE_POST_MODIFY
                                           | DF_REF_MUST_CLOBBER));
    }
  FOR_EACH_INSN_USE (ref, insn)
    if (const place home = places.of_register (DF_REF_REGNO (ref));
        home != nowhere)
      add (made, origin, home, location (ref), true, false, false);
}

value_id
describer::number_of_constant (const_rtx set)
{
  inchash::hash hash;
  inchash::add_rtx (SET_SRC (set), hash);
  const unsigned key = hash.end ();
  for (auto [each, last] = constants.equal_range (key); each != last; ++each)
    if (const auto &[known, number] = each->second;
        GET_MODE (SET_DEST (known)) == GET_MODE (SET_DEST (set))
        && rtx_equal_p (SET_SRC (known), SET_SRC (set)))
      return number;
  const value_id number = constants.size () + 1;
  constants.insert ({ key, { set, number } });
  return number;
}

/* Tells copies and loads of constants from the rest.  */
void
describer::classify (rtx_insn *insn, step &made)
{
  const_rtx set = PATTERN (insn);
  if (GET_CODE (set) == PARALLEL && XVECLEN (set, 0) == 2
      && GET_CODE (XVECEXP (set, 0, 1)) == CLOBBER
      && REG_P (XEXP (XVECEXP (set, 0, 1), 0))
      && REGNO (XEXP (XVECEXP (set, 0, 1), 0)) == flags_regno ())
    set = XVECEXP (set, 0, 0);
  const auto is_whole = [&] (const_rtx x) {
    return REG_P (x)
               ? REG_NREGS (x) == 1 && places.of_register (REGNO (x)) != nowhere
               : places.of_slot (x) != nowhere;
  };
  if (GET_CODE (set) != SET || !is_whole (SET_DEST (set))
      || control_flow_insn_p (insn))
    made.takes_stand_ins
        = GET_CODE (set) != COND_EXEC
          && (!control_flow_insn_p (insn) || !made.operands[0].is_written);
  else if (is_whole (SET_SRC (set)))
    {
      made.does = action::copy;
      if (GET_MODE (SET_DEST (set)) == word_mode && set == PATTERN (insn))
        for (operand &each : made.operands)
          each.allowed |= places.all_slots ();
    }
  else if (is_fixed_value (SET_SRC (set))
           || places.is_fixed_in_frame (SET_SRC (set)))
    {
      made.does = action::constant;
      made.constant = number_of_constant (set);
    }
  else
    made.takes_stand_ins = true;
}

void
describer::describe (rtx_insn *insn, bool may_change, step &made, site &origin)
{
  origin.insn = insn;
  choices.clear ();
  may_change = is_self_contained (insn) && may_change;
  if (may_change)
    find_choices (insn, origin);

  const rtx set = GET_CODE (PATTERN (insn)) == SET ? PATTERN (insn) : nullptr;
  const auto add_slot = [&] (rtx *where, bool is_written) {
    if (const place home = places.of_slot (*where); home != nowhere)
      add (made, origin, home, where, !is_written, is_written, false);
  };
  if (set && may_change)
    for (rtx *where : { &SET_DEST (set), &SET_SRC (set) })
      if (places.of_slot (*where) != nowhere)
        choices.emplace_back (where, places.all_registers ());
  if (set)
    add_slot (&SET_DEST (set), true);
  add_registers (insn, made, origin);
  if (set)
    add_slot (&SET_SRC (set), false);
  if (processor::restores_unseen (insn))
    made.clobbers |= places.of_registers (~crtl->abi->full_reg_clobbers ());

  if (may_change && !made.operands.empty ()
      && made.operands.size () <= max_operands)
    return classify (insn, made);
  made.does = action::rigid;
  origin.mentions.clear ();
  for (operand &each : made.operands)
    each.allowed = only (each.web);
}

} // namespace peepx::registers
