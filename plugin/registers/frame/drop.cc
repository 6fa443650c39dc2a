/* GCC gives a small record room in the frame as soon as it meets one, and keeps
   the room even when the record ends up in registers.  Where the target moves
   records with one instruction for several words, they do go through it:

     sub   sp, #8
     stmdb r3, {r0, r1}      =>     add r0, r1
     add   r0, r1                   bx  lr
     add   sp, #8
     bx    lr

   A pointer into the frame might reach any part of it, so the frame goes as a
   whole or not at all.  */

#include "registers/frame/drop.h"

#include "support/gcc.h"
#include "support/remarks.h"

namespace peepx::registers
{
namespace
{

/* More values would only be spilled again.  */
constexpr size_t max_cells = 8;

bool
names_frame (const_rtx x)
{
  return x && reg_mentioned_p (frame_pointer_rtx, x);
}

bool
insn_names_frame (const rtx_insn *insn)
{
  return names_frame (PATTERN (insn))
         || (CALL_P (insn) && names_frame (CALL_INSN_FUNCTION_USAGE (insn)));
}

/* GCC expects a parameter or a result to have RTL.  A pseudo that no
   instruction names says that it is nowhere.  */
void
forget_variables (tree first)
{
  for (tree each = first; each; each = DECL_CHAIN (each))
    if (HAS_RTL_P (each) && DECL_RTL_SET_P (each)
        && names_frame (DECL_RTL (each)))
      {
        const machine_mode mode = GET_MODE (DECL_RTL (each));
        SET_DECL_RTL (each, VAR_P (each) ? nullptr
                            : mode == BLKmode
                                ? gen_rtx_MEM (mode, gen_reg_rtx (Pmode))
                                : gen_reg_rtx (mode));
      }
}

void
forget_variables_of_scope (tree scope)
{
  forget_variables (BLOCK_VARS (scope));
  for (tree inner = BLOCK_SUBBLOCKS (scope); inner; inner = BLOCK_CHAIN (inner))
    forget_variables_of_scope (inner);
}

/* Takes from notes and debug information all for which IS_GONE holds, and all
   that lives in the frame.  */
void
empty_frame (const std::function<bool (const_rtx)> &is_gone)
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (DEBUG_BIND_INSN_P (insn) && is_gone (INSN_VAR_LOCATION_LOC (insn)))
      {
        INSN_VAR_LOCATION_LOC (insn) = gen_rtx_UNKNOWN_VAR_LOC ();
        df_insn_rescan_debug_internal (insn);
      }
    else if (NONDEBUG_INSN_P (insn))
      for (rtx note = REG_NOTES (insn); note; note = XEXP (note, 1))
        if ((REG_NOTE_KIND (note) == REG_EQUAL
             || REG_NOTE_KIND (note) == REG_EQUIV)
            && is_gone (XEXP (note, 0)))
          remove_note (insn, note);
  forget_variables (DECL_ARGUMENTS (current_function_decl));
  forget_variables (DECL_RESULT (current_function_decl));
  if (const tree scope = DECL_INITIAL (current_function_decl);
      scope && TREE_CODE (scope) == BLOCK)
    forget_variables_of_scope (scope);
  frame_offset = 0;
  crtl->frame_space_list = nullptr;
}

class frame_promoter
{
public:
  /* Returns whether all that is in the frame can go into registers.  */
  bool plan ();
  void promote ();

private:
  /* Bytes that are always accessed together.  */
  struct cell
  {
    machine_mode mode;
    rtx reg = nullptr;
  };

  std::optional<HOST_WIDE_INT> offset_in_frame (rtx address) const;
  bool reaches_frame (const_rtx) const;
  bool note_pointer (rtx_insn *);
  bool note_access (rtx memory);
  bool note_move (const_rtx set);
  bool note_moves (rtx_insn *);
  rtx promoted (rtx);

  /* By register number, the pseudos that always hold one address in the
     frame.  */
  std::map<unsigned, HOST_WIDE_INT> pointers;
  std::map<HOST_WIDE_INT, cell> cells;
  std::set<rtx_insn *> pointer_insns;
  std::vector<rtx_insn *> move_insns;
};

std::optional<HOST_WIDE_INT>
frame_promoter::offset_in_frame (rtx address) const
{
  HOST_WIDE_INT offset = 0;
  if (GET_CODE (address) == PLUS && CONST_INT_P (XEXP (address, 1)))
    offset = INTVAL (XEXP (address, 1)), address = XEXP (address, 0);
  if (address == frame_pointer_rtx)
    return offset;
  const auto found
      = REG_P (address) ? pointers.find (REGNO (address)) : pointers.end ();
  if (found == pointers.end ())
    return std::nullopt;
  return found->second + offset;
}

bool
frame_promoter::reaches_frame (const_rtx x) const
{
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, x, NONCONST)
    if (*part && REG_P (*part)
        && (REGNO (*part) == FRAME_POINTER_REGNUM
            || pointers.count (REGNO (*part))))
      return true;
  return false;
}

bool
frame_promoter::note_pointer (rtx_insn *insn)
{
  const_rtx set = single_set (insn);
  if (!set || !REG_P (SET_DEST (set)) || HARD_REGISTER_P (SET_DEST (set))
      || DF_REG_DEF_COUNT (REGNO (SET_DEST (set))) != 1)
    return false;
  const std::optional<HOST_WIDE_INT> offset = offset_in_frame (SET_SRC (set));
  if (offset)
    pointers[REGNO (SET_DEST (set))] = *offset;
  return offset.has_value ();
}

bool
frame_promoter::note_access (rtx memory)
{
  const std::optional<HOST_WIDE_INT> offset
      = offset_in_frame (XEXP (memory, 0));
  const machine_mode mode = GET_MODE (memory);
  if (!offset || MEM_VOLATILE_P (memory) || !is_a<scalar_mode> (mode))
    return false;
  const auto end_of = [] (auto entry) {
    return entry->first + GET_MODE_UNIT_SIZE (entry->second.mode);
  };
  const auto own = cells.try_emplace (*offset, cell{ mode }).first,
             next = std::next (own);
  return own->second.mode == mode && cells.size () <= max_cells
         && (next == cells.end () || end_of (own) <= next->first)
         && (own == cells.begin () || end_of (std::prev (own)) <= *offset);
}

/* A move between a register or a constant and the frame.  */
bool
frame_promoter::note_move (const_rtx set)
{
  if (GET_CODE (set) != SET)
    return false;
  rtx memory = SET_DEST (set), other = SET_SRC (set);
  if (!MEM_P (memory))
    std::swap (memory, other);
  return MEM_P (memory)
         && (REG_P (other) || CONSTANT_P (other)
             || (SUBREG_P (other) && REG_P (SUBREG_REG (other))))
         && !reaches_frame (other) && note_access (memory);
}

/* Moves that happen at once may happen in turn if all go one way.  */
bool
frame_promoter::note_moves (rtx_insn *insn)
{
  const_rtx body = PATTERN (insn);
  if (!NONJUMP_INSN_P (insn) || control_flow_insn_p (insn))
    return false;
  if (GET_CODE (body) == CLOBBER)
    return MEM_P (XEXP (body, 0));
  if (GET_CODE (body) != PARALLEL)
    return note_move (body);
  for (int i = 0; i < XVECLEN (body, 0); i++)
    if (!note_move (XVECEXP (body, 0, i))
        || MEM_P (SET_DEST (XVECEXP (body, 0, i)))
               != MEM_P (SET_DEST (XVECEXP (body, 0, 0))))
      return false;
  return true;
}

bool
frame_promoter::plan ()
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONJUMP_INSN_P (insn) && note_pointer (insn))
      pointer_insns.insert (insn);
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn) && !pointer_insns.count (insn)
        && (reaches_frame (PATTERN (insn))
            || (CALL_P (insn)
                && reaches_frame (CALL_INSN_FUNCTION_USAGE (insn)))))
      {
        if (!note_moves (insn))
          return false;
        move_insns.push_back (insn);
      }
  return !cells.empty ();
}

rtx
frame_promoter::promoted (rtx x)
{
  if (!MEM_P (x))
    return copy_rtx (x);
  cell &own = cells.at (*offset_in_frame (XEXP (x, 0)));
  if (!own.reg)
    own.reg = gen_reg_rtx (own.mode);
  return own.reg;
}

void
frame_promoter::promote ()
{
  for (rtx_insn *insn : move_insns)
    {
      const rtx body = PATTERN (insn);
      const bool is_one = GET_CODE (body) != PARALLEL;
      start_sequence ();
      for (int i = 0; i < (is_one ? 1 : XVECLEN (body, 0)); i++)
        if (const rtx set = is_one ? body : XVECEXP (body, 0, i);
            GET_CODE (set) == SET)
          emit_move_insn (promoted (SET_DEST (set)), promoted (SET_SRC (set)));
      rtx_insn *moves = get_insns ();
      end_sequence ();
      emit_insn_before_setloc (moves, insn, INSN_LOCATION (insn));
      delete_insn (insn);
    }
  for (rtx_insn *insn : pointer_insns)
    delete_insn (insn);
  empty_frame ([this] (const_rtx x) { return reaches_frame (x); });
}

bool
has_frame_to_lose ()
{
  return maybe_ne (get_frame_size (), 0) && !cfun->calls_setjmp
         && !cfun->has_nonlocal_label && !crtl->accesses_prior_frames;
}

} // namespace

void
promote_frame ()
{
  frame_promoter promoter;
  if (!has_frame_to_lose () || !promoter.plan ()
      || !claim_change (pass_id::registers, current_function_decl,
                        UNKNOWN_LOCATION))
    return;
  promoter.promote ();
  remark_done (pass_id::registers, current_function_decl, UNKNOWN_LOCATION,
               "kept the contents of the frame in registers");
}

void
drop_unused_frame ()
{
  if (!has_frame_to_lose ())
    return;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn) && insn_names_frame (insn))
      return;
  if (!claim_change (pass_id::registers, current_function_decl,
                     UNKNOWN_LOCATION))
    return;
  empty_frame (names_frame);
  remark_done (pass_id::registers, current_function_decl, UNKNOWN_LOCATION,
               "removed a frame that nothing uses");
}

} // namespace peepx::registers
