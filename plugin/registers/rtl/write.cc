/* Besides the instructions, notes and debug statements name registers.  A note
   that has gone stale is dropped.  A debug statement follows the value that it
   meant, for as long as any place has it.  */

#include "registers/rtl/write.h"

#include "registers/rtl/measure.h"

namespace peepx::registers
{
namespace
{

using operand_places = std::array<place, max_operands>;

/* Where the operands of a step go, unless they all stay.  */
std::optional<operand_places>
new_places (const code &function, const step &moved)
{
  if (moved.does == action::rigid)
    return std::nullopt;
  operand_places at;
  bool differs = false;
  for (size_t i = 0; i < moved.operands.size (); i++)
    {
      const web &named = function.webs[moved.operands[i].web];
      at[i] = named.at;
      differs |= named.at != named.home;
    }
  return differs ? std::optional (at) : std::nullopt;
}

/* OLD in the place WHERE, still known for the same variable.  */
rtx
moved_operand (const place_map &places, place where, rtx old)
{
  if (REG_P (old) && places.of_register (REGNO (old)) == where)
    return old;
  const rtx fresh = places.rtx_at (where, GET_MODE (old));
  if (REG_P (old) && REG_P (fresh))
    {
      if (ORIGINAL_REGNO (old) >= FIRST_PSEUDO_REGISTER)
        ORIGINAL_REGNO (fresh) = ORIGINAL_REGNO (old);
      REG_ATTRS (fresh) = REG_ATTRS (old);
      REG_POINTER (fresh) = REG_POINTER (old);
    }
  return fresh;
}

class writer
{
public:
  writer (const reading &source, const place_map &places);

  void write_block (size_t number);

private:
  place_set places_in (const_rtx) const;
  void mend_notes (rtx_insn *, bool has_changed) const;
  bool follow_values (rtx *where) const;
  void mend_debug_statement (rtx_insn *) const;
  void track (const step &, bool vanishes);
  void write_step (const step &, bool vanishes) const;
  rtx copy_for (const step &) const;

  const reading &source;
  const code &function;
  const place_map &places;
  /* The places that some web has left or entered.  */
  place_set touched = 0;
  /* By place, where that is now which GCC's code had there at this point.  */
  std::array<place, 64> whereabouts;
};

writer::writer (const reading &source, const place_map &places)
    : source (source), function (source.function), places (places)
{
  for (const web &each : function.webs)
    if (each.at != each.home)
      touched |= only (each.at) | only (each.home);
  touched &= ~only (nowhere);
}

place_set
writer::places_in (const_rtx x) const
{
  place_set found = 0;
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, x, NONCONST)
    if (*part && MEM_P (*part))
      found |= places.slots_under (*part);
    else if (*part && REG_P (*part) && HARD_REGISTER_P (*part))
      for (unsigned regno = REGNO (*part); regno < END_REGNO (*part); regno++)
        found |= only (places.of_register (regno));
  return found & ~only (nowhere);
}

void
writer::mend_notes (rtx_insn *insn, bool has_changed) const
{
  for (rtx *link = &REG_NOTES (insn); *link;)
    {
      const reg_note kind = REG_NOTE_KIND (*link);
      const bool is_stale
          = kind == REG_EQUAL || kind == REG_EQUIV
                ? places_in (XEXP (*link, 0))
                      || (has_changed && GET_CODE (PATTERN (insn)) == SET
                          && MEM_P (SET_DEST (PATTERN (insn))))
                : has_changed && (kind == REG_INC || kind == REG_NOALIAS);
      if (is_stale)
        *link = XEXP (*link, 1);
      else
        link = &XEXP (*link, 1);
    }
  if (has_changed && AUTO_INC_DEC)
    add_auto_inc_notes (insn, PATTERN (insn));
  df_notes_rescan (insn);
}

/* Returns false if a value that *WHERE needs is gone.  */
bool
writer::follow_values (rtx *where) const
{
  subrtx_ptr_iterator::array_type array;
  FOR_EACH_SUBRTX_PTR (part, array, where, NONCONST)
    {
      const rtx x = **part;
      if (!x || !(REG_P (x) || (MEM_P (x) && places.slots_under (x))))
        continue;
      part.skip_subrtxes ();
      const place_set homes = places_in (x);
      bool stays = true;
      for_each_place (homes,
                      [&] (place home) { stays &= whereabouts[home] == home; });
      if (stays)
        continue;
      const place now = whereabouts[__builtin_ctzll (homes)];
      if (now == nowhere
          || (REG_P (x) ? REG_NREGS (x) > 1 : places.of_slot (x) == nowhere)
          || (places.is_slot (now) && GET_MODE (x) != word_mode))
        return false;
      **part = moved_operand (places, now, x);
    }
  return true;
}

void
writer::mend_debug_statement (rtx_insn *insn) const
{
  if (!DEBUG_BIND_INSN_P (insn) || !places_in (INSN_VAR_LOCATION_LOC (insn)))
    return;
  rtx value = copy_rtx (INSN_VAR_LOCATION_LOC (insn));
  INSN_VAR_LOCATION_LOC (insn)
      = follow_values (&value) ? value : gen_rtx_UNKNOWN_VAR_LOC ();
  df_insn_rescan (insn);
}

void
writer::track (const step &done, bool vanishes)
{
  if (done.does == action::bridge_head)
    return;
  place_set lost = done.clobbers;
  for (const operand &each : done.operands)
    if (each.is_written && !vanishes)
      lost |= only (function.webs[each.web].at);
  if (lost)
    for (unsigned home = 0; home < places.count (); home++)
      if (lost & only (whereabouts[home]))
        whereabouts[home] = nowhere;
  for (const operand &each : done.operands)
    if (const web &written = function.webs[each.web];
        each.is_written
        && !(written.is_stand_in && done.does == action::new_copy))
      whereabouts[written.home] = written.at;
}

rtx
writer::copy_for (const step &copy) const
{
  const machine_mode mode = mode_of_copy (copy.operands[0].width);
  const auto operand_rtx = [&] (int number) {
    return places.rtx_at (function.webs[copy.operands[number].web].at, mode);
  };
  return gen_rtx_SET (operand_rtx (0), operand_rtx (1));
}

void
writer::write_step (const step &written, bool vanishes) const
{
  const site &origin = source.sites[written.site];
  if (vanishes)
    return delete_insn (origin.insn);
  const std::optional<operand_places> at = new_places (function, written);
  if (at)
    {
      trial (origin, at->data (), [&] (place where, rtx old) {
        return moved_operand (places, where, old);
      }).keep ();
      df_insn_rescan (origin.insn);
    }
  if (REG_NOTES (origin.insn))
    mend_notes (origin.insn, at.has_value ());
  if (at && GET_CODE (PATTERN (origin.insn)) == COND_EXEC
      && noop_move_p (origin.insn))
    delete_insn (origin.insn);
}

void
writer::write_block (size_t number)
{
  const block &current = function.blocks[number];
  for (unsigned home = 0; home < places.count (); home++)
    whereabouts[home] = touched & only (home) ? nowhere : home;
  for (const live_web &each : current.live_in)
    if (const web &live = function.webs[each.web]; !live.is_bridge)
      whereabouts[live.home] = live.at;

  const basic_block block = source.blocks[number];
  rtx_insn *next = BB_HEAD (block), *const end = NEXT_INSN (BB_END (block));
  const auto advance_to = [&] (const rtx_insn *target) {
    for (; next != target; next = NEXT_INSN (next))
      mend_debug_statement (next);
  };
  int last_site = -1;
  rtx_insn *last = nullptr;
  for (int index : current.steps)
    {
      const step &each = function.steps[index];
      rtx_insn *insn = source.sites[each.site].insn;
      const bool vanishes = function.vanishes (each),
                 is_after = each.site == last_site;
      if (insn && !is_after && each.does != action::bridge_head)
        advance_to (insn);
      if (index == each.site && insn)
        {
          next = NEXT_INSN (insn);
          write_step (each, vanishes);
          last_site = index;
          last = insn;
        }
      else if (each.does == action::new_copy && !vanishes && is_after)
        last = emit_insn_after_setloc (copy_for (each), last,
                                       INSN_LOCATION (insn));
      else if (each.does == action::new_copy && !vanishes)
        emit_insn_before_setloc (copy_for (each), insn, INSN_LOCATION (insn));
      track (each, vanishes);
    }
  advance_to (end);
}

} // namespace

std::set<rtx_insn *>
find_misfits (const reading &source, const place_map &places)
{
  std::set<rtx_insn *> misfits;
  for (const step &each : source.function.steps)
    {
      const site &origin = source.sites[each.site];
      if (source.function.vanishes (each) || each.does == action::new_copy)
        continue;
      const std::optional<operand_places> at
          = new_places (source.function, each);
      if (each.does == action::bridge_head
          || (at && !trial (origin, at->data (), [&] (place where, rtx old) {
                       return moved_operand (places, where, old);
                     }).is_valid ()))
        misfits.insert (origin.insn);
    }
  return misfits;
}

void
write_function (const reading &source, const place_map &places)
{
  writer output (source, places);
  for (size_t number = 0; number < source.blocks.size (); number++)
    output.write_block (number);
}

} // namespace peepx::registers
