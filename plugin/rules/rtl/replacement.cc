#include "rules/rtl/replacement.h"

#include "rules/rtl/forms.h"

namespace peepx::rules
{

namespace
{

using insn_list = std::vector<rtx_insn *>;

bool
is_call (const rtx_insn *insn)
{
  return CALL_P (insn);
}

bool
is_jump (const rtx_insn *insn)
{
  return JUMP_P (insn);
}

template <typename Test>
std::size_t
count (const insn_list &insns, Test test)
{
  return std::count_if (insns.begin (), insns.end (), test);
}

rtx_insn *
call_among (const insn_list &insns)
{
  const auto found = std::find_if (insns.begin (), insns.end (), is_call);
  return found == insns.end () ? nullptr : *found;
}

// Whether INSN could be the one that throws.
bool
may_trap (const rtx_insn *insn)
{
  return CALL_P (insn)
         || (cfun->can_throw_non_call_exceptions
             && may_trap_p (PATTERN (insn)));
}

// Whether the target has INSN, with these very registers.  Registers are
// allocated, so no later pass would mend an operand that fails its constraint.
bool
is_valid (rtx_insn *insn)
{
  const rtx_code code = GET_CODE (PATTERN (insn));
  if (code == USE || code == CLOBBER)
    return true;
  if (recog_memoized (insn) < 0)
    return false;
  extract_insn (insn);
  return constrain_operands (1, get_enabled_alternatives (insn));
}

bool
have_same_pattern (const rtx_insn *a, const rtx_insn *b)
{
  return rtx_equal_p (PATTERN (a), PATTERN (b));
}

// The one label that JUMP names, or null.
const_rtx
target_of (const rtx_insn *jump)
{
  const_rtx label = nullptr;
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (x, array, PATTERN (jump), ALL)
    if (GET_CODE (*x) == LABEL_REF)
      {
        if (label)
          return nullptr;
        label = label_ref_label (*x);
      }
  return label;
}

// Whether the edges that serve OLD_JUMP serve NEW_JUMP too.  A rule may change
// what a branch tests, but not where it goes or whether it can fall through.
bool
have_same_edges (const rtx_insn *old_jump, const rtx_insn *new_jump)
{
  if (returnjump_p (old_jump))
    return !any_condjump_p (old_jump) && !any_condjump_p (new_jump)
           && returnjump_p (new_jump);
  return target_of (old_jump) && target_of (old_jump) == target_of (new_jump)
         && any_condjump_p (old_jump) == any_condjump_p (new_jump)
         && any_uncondjump_p (old_jump) == any_uncondjump_p (new_jump);
}

// Copies the notes of a call or a jump that do not depend on its pattern.
void
copy_control_notes (const rtx_insn *from, rtx_insn *to)
{
  for (rtx note = REG_NOTES (from); note; note = XEXP (note, 1))
    switch (REG_NOTE_KIND (note))
      {
      case REG_BR_PROB:
      case REG_CALL_ARG_LOCATION:
      case REG_CALL_DECL:
      case REG_CALL_NOCF_CHECK:
      case REG_EH_REGION:
      case REG_NON_LOCAL_GOTO:
      case REG_NORETURN:
      case REG_SETJMP:
      case REG_TM:
      case REG_UNTYPED_CALL:
        add_shallow_copy_of_reg_note (to, note);
        break;
      default:
        break;
      }
}

// The registers that INSNS read before they set them.  DF has not seen them.
HARD_REG_SET
registers_read_by (const insn_list &insns)
{
  HARD_REG_SET read = {}, written = {};
  for (rtx_insn *insn : insns)
    {
      HARD_REG_SET here = {};
      note_uses (&PATTERN (insn), record_hard_reg_uses, &here);
      read |= here & ~written;
      note_stores (insn, record_hard_reg_sets, &written);
    }
  return read;
}

bool
mentions (const_rtx x, const HARD_REG_SET &registers)
{
  HARD_REG_SET mentioned = {};
  find_all_hard_regs (x, &mentioned);
  return hard_reg_set_intersect_p (mentioned, registers);
}

// The debugger will say that the variable is optimized out.
void
forget_value (rtx_insn *debug_insn)
{
  INSN_VAR_LOCATION_LOC (debug_insn) = gen_rtx_UNKNOWN_VAR_LOC ();
  df_insn_rescan_debug_internal (debug_insn);
}

} // namespace

replacement::replacement (window &w, std::size_t length, const firing &rule)
    : m_window (w), m_firing (rule)
{
  for (std::size_t n = 0; n < length; n++)
    m_old.push_back (w.insn (n));
  start_sequence ();
}

replacement::~replacement ()
{
  if (m_is_open)
    end_sequence ();
}

void
replacement::add (rtx pattern)
{
  if (rtx_insn *insn = emit (pattern, false); INSN_P (insn))
    respell (insn, is_valid);
}

// Barriers and notes that a rule's C++ emitted are not wanted: the block keeps
// its own.
void
replacement::close_sequence ()
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (!BARRIER_P (insn) && !NOTE_P (insn))
      m_new.push_back (insn);
  end_sequence ();
  m_is_open = false;
}

// The control flow graph must stay as it is.
const char *
replacement::control_flow_refusal () const
{
  if (count (m_new, [] (rtx_insn *insn) { return LABEL_P (insn); }))
    return "it makes a label";
  if (count (m_old, is_call) > 1
      || count (m_old, is_call) != count (m_new, is_call))
    return "it adds or drops a call";
  if (count (m_old, is_jump) != count (m_new, is_jump)
      || (JUMP_P (m_old.back ())
          && !(JUMP_P (m_new.back ())
               && have_same_edges (m_old.back (), m_new.back ()))))
    return "it changes where control may go";
  if (!JUMP_P (m_old.back ()) && control_flow_insn_p (m_old.back ())
      && (count (m_new, may_trap) != 1 || !may_trap (m_new.back ())
          || CALL_P (m_old.back ()) != CALL_P (m_new.back ())))
    return "the instruction that may throw would not end its block";
  return nullptr;
}

// A rule takes the bits above those that it writes to mean nothing.  Where
// operations fill a word, GCC sometimes counts on what is left there.  On RV64,
//
//     (set (reg:SI a0) (mem:SI ...))
//
// may be followed by a use of (reg:DI a0), because the load extends.
bool
replacement::is_read_wider_than_written () const
{
  const needed_bits after = m_window.needed_after (m_old.size ());
  HARD_REG_SET overwritten = {};
  for (std::size_t n = m_old.size (); n-- > 0;)
    {
      const_rtx set = single_set (m_old[n]);
      if (set && is_integer_register (SET_DEST (set)))
        if (const unsigned regno = REGNO (SET_DEST (set));
            !TEST_HARD_REG_BIT (overwritten, regno)
            && std::min<unsigned> (after.of (regno), BITS_PER_WORD)
                   > bits_of (SET_DEST (set)))
          return true;
      overwritten |= m_window.at (n).kills;
    }
  return false;
}

const char *
replacement::dataflow_refusal () const
{
  if (WORD_REGISTER_OPERATIONS && is_read_wider_than_written ())
    return "its result is read in a wider mode";

  // In a loop, what the new code reads for its known bits could be what it
  // spoilt on the turn before.
  const window::assumptions &assumed = m_window.m_assumed;
  if (assumed.known_bits)
    {
      const HARD_REG_SET revived
          = registers_read_by (m_new) & ~m_window.needed_after (0).live ();
      if (hard_reg_set_intersect_p (revived, assumed.dead)
          || !hard_reg_set_empty_p (assumed.partly_dead))
        return "it relies both on the value of bits and on their being unused";
    }
  return nullptr;
}

const char *
replacement::refusal () const
{
  if (const char *reason = control_flow_refusal ())
    return reason;
  if (count (m_new, is_valid) != m_new.size ())
    return "the target has no such instruction";
  if (!m_firing.has_warning ()
      && std::equal (m_old.begin (), m_old.end (), m_new.begin (), m_new.end (),
                     have_same_pattern))
    return "it would change nothing";
  if (RTX_FRAME_RELATED_P (m_old[0])
      && (m_new.size () != 1 || !single_set (m_old[0])))
    return "it would change the description of the frame";
  const auto has_args_size
      = [] (rtx_insn *insn) { return find_reg_note (insn, REG_ARGS_SIZE, 0); };
  if (m_new.empty () && count (m_old, has_args_size))
    return "it would lose the size of the stacked arguments";
  return dataflow_refusal ();
}

// Runs once the new insns are in the function, beside the old ones.
void
replacement::carry_notes_over () const
{
  if (m_new.empty ())
    return;
  if (RTX_FRAME_RELATED_P (m_old[0]))
    copy_frame_info_to_split_insn (m_old[0], m_new[0]);

  if (rtx_insn *from = call_among (m_old))
    {
      rtx_insn *to = call_among (m_new);
      CALL_INSN_FUNCTION_USAGE (to) = CALL_INSN_FUNCTION_USAGE (from);
      SIBLING_CALL_P (to) = SIBLING_CALL_P (from);
      RTL_CONST_CALL_P (to) = RTL_CONST_CALL_P (from);
      RTL_PURE_CALL_P (to) = RTL_PURE_CALL_P (from);
      RTL_LOOPING_CONST_OR_PURE_CALL_P (to)
          = RTL_LOOPING_CONST_OR_PURE_CALL_P (from);
      copy_control_notes (from, to);
      df_insn_rescan (to);
    }
  if (JUMP_P (m_old.back ()))
    {
      CROSSING_JUMP_P (m_new.back ()) = CROSSING_JUMP_P (m_old.back ());
      copy_control_notes (m_old.back (), m_new.back ());
    }

  // The last note of each kind is the one that holds after the old insns.
  rtx args_size = NULL_RTX, region = NULL_RTX;
  for (rtx_insn *insn : m_old)
    {
      if (rtx note = find_reg_note (insn, REG_ARGS_SIZE, NULL_RTX))
        args_size = note;
      if (rtx note = find_reg_note (insn, REG_EH_REGION, NULL_RTX);
          note && !CALL_P (insn))
        region = note;
    }
  for (rtx_insn *insn : m_new)
    {
      mark_jump_label (PATTERN (insn), insn, 0);
      if (AUTO_INC_DEC)
        add_auto_inc_notes (insn, PATTERN (insn));
      if (region && !CALL_P (insn) && may_trap (insn))
        add_shallow_copy_of_reg_note (insn, region);
    }
  if (args_size)
    fixup_args_size_notes (PREV_INSN (m_new[0]), m_new.back (),
                           get_args_size (args_size));
}

// A debugger must not be shown a value that the new code no longer computes.
// Between the old insns, no register that either side writes can be trusted,
// nor memory.  After them, only a register that the rule took for dead can
// differ, and only until it is next set.
void
replacement::reset_debug_insns (const HARD_REG_SET &new_writes) const
{
  HARD_REG_SET written = new_writes;
  for (std::size_t n = 0; n < m_old.size (); n++)
    written |= m_window.at (n).writes;
  rtx_insn *insn = m_old[0];
  for (; insn != m_old.back (); insn = NEXT_INSN (insn))
    if (DEBUG_BIND_INSN_P (insn)
        && (mentions (PATTERN (insn), written)
            || contains_mem_rtx_p (PATTERN (insn))))
      forget_value (insn);

  const window::assumptions &assumed = m_window.m_assumed;
  HARD_REG_SET changed = written & (assumed.dead | assumed.partly_dead);
  const rtx_insn *const end = BB_END (BLOCK_FOR_INSN (insn));
  while (insn != end && !hard_reg_set_empty_p (changed))
    {
      insn = NEXT_INSN (insn);
      if (DEBUG_BIND_INSN_P (insn) && mentions (PATTERN (insn), changed))
        forget_value (insn);
      else if (NONDEBUG_INSN_P (insn))
        changed &= ~step (insn).kills;
    }
}

// The new insns go in before the old come out, so that the block is never empty
// and notes can be copied across.
void
replacement::splice ()
{
  const bool rises = m_window.m_motion == motion::second_rises;
  rtx_insn *const anchor = rises ? m_old[0] : m_old.back ();
  const location_t where = INSN_HAS_LOCATION (m_old.back ())
                               ? INSN_LOCATION (m_old.back ())
                               : INSN_LOCATION (m_old[0]);
  const HARD_REG_SET live_before = m_window.needed_after (0).live ();

  HARD_REG_SET new_writes = {};
  for (rtx_insn *insn : m_new)
    note_stores (insn, record_hard_reg_sets, &new_writes);
  if (MAY_HAVE_DEBUG_BIND_INSNS)
    reset_debug_insns (new_writes);

  rtx_insn *previous = anchor;
  for (rtx_insn *insn : m_new)
    {
      SET_PREV_INSN (insn) = SET_NEXT_INSN (insn) = nullptr;
      previous = emit_insn_after_setloc (insn, previous, where);
    }
  carry_notes_over ();
  for (rtx_insn *insn : m_old)
    delete_insn (insn);

  // The window's own view of the segment has to follow.
  std::vector<step> &steps = m_window.m_steps;
  for (std::size_t n = m_old.size (); n-- > 0;)
    steps.erase (steps.begin () + m_window.position (n));
  auto place
      = steps.begin () + (rises ? m_window.m_first : m_window.m_second - 1);
  for (rtx_insn *insn : m_new)
    place = steps.emplace (place, insn) + 1;
  m_window.m_flow.update (m_window.m_segment);

  // Known bits can revive a register, by a new read or by a set that is gone.
  m_window.m_flow.has_stale_notes
      |= m_window.m_assumed.known_bits
         && (m_new.empty ()
             || !hard_reg_set_subset_p (registers_read_by (m_new),
                                        live_before));
}

// A rule that does not keep the premise is not meant for this window.  Nor may
// it write anew what the premise sets, for it takes the rest of a register that
// is set in part to mean nothing.
bool
replacement::commit_after_premise ()
{
  if (m_new.empty () || !have_same_pattern (m_old[0], m_new[0]))
    return false;
  HARD_REG_SET only_new = {};
  for (std::size_t n = 1; n < m_new.size (); n++)
    note_stores (m_new[n], record_hard_reg_sets, &only_new);
  for (std::size_t n = 1; n < m_old.size (); n++)
    only_new &= ~m_window.at (n).kills;
  if (hard_reg_set_intersect_p (only_new, m_window.at (0).writes))
    return false;

  window plain (m_window.m_flow, m_window.m_segment, m_window.m_first);
  plain.m_assumed = m_window.m_assumed;
  plain.m_assumed.known_bits = true;
  replacement rest (plain, m_old.size () - 1, m_firing);
  rest.m_new.assign (m_new.begin () + 1, m_new.end ());
  return rest.commit ();
}

bool
replacement::commit ()
{
  close_sequence ();
  if (m_window.has_premise ())
    return commit_after_premise ();
  if (const char *reason = refusal ())
    return m_firing.refuse (reason);
  if (!m_firing.claim ())
    return false;
  if (dump_file)
    {
      for (const rtx_insn *insn : m_old)
        fputs ("-", dump_file), dump_insn_slim (dump_file, insn);
      for (const rtx_insn *insn : m_new)
        fputs ("+", dump_file), dump_insn_slim (dump_file, insn);
    }
  splice ();
  return true;
}

} // namespace peepx::rules
