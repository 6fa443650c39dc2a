/* The allocator has already turned each address in the frame, and that of each
   argument on the stack, into an offset from the stack pointer.  So the set of
   saved registers may change only if those offsets stay the same, as when a
   register takes the place of padding, or if nothing depends on them.  */

#include "registers/rtl/saves.h"

#include "registers/choice/prices.h"
#include "registers/targets/target.h"

namespace peepx::registers
{
namespace
{

/* Each further register takes room on the stack.  */
constexpr int max_new_saves = 2;

/* Lays the frame out anew.  Returns where the locals and the arguments are.  */
std::array<poly_int64, 2>
lay_out_frame ()
{
  targetm.compute_frame_layout ();
  std::array<poly_int64, 2> offsets;
  INITIAL_ELIMINATION_OFFSET (FRAME_POINTER_REGNUM, STACK_POINTER_REGNUM,
                              offsets[0]);
  INITIAL_ELIMINATION_OFFSET (ARG_POINTER_REGNUM, STACK_POINTER_REGNUM,
                              offsets[1]);
  return offsets;
}

/* Whether it is saved is for the target to say.  */
place_set
link_place (const place_map &places)
{
  const std::optional<unsigned> link = processor::link_register ();
  return link ? only (places.of_register (*link)) : 0;
}

/* An interrupt handler may use only what it saves, even of the registers that a
   call may clobber.  */
bool
target_allows ([[maybe_unused]] unsigned regno)
{
  return HARD_REGNO_RENAME_OK (regno, regno);
}

bool
has_plain_frame ()
{
  return !frame_pointer_needed && !crtl->saves_all_registers
         && !crtl->stack_realign_needed && !crtl->profile
         && !crtl->accesses_prior_frames && !cfun->static_chain_decl
         && !flag_split_stack;
}

} // namespace

saved_registers::saved_registers (const place_map &places,
                                  const frame_survey *survey)
    : places (places), may_change (survey && has_plain_frame ()),
      has_only_slots (
          may_change && !survey->has_locals && !survey->reaches_arguments
          && (known_eq (get_frame_size (), 0) || !places.has_other_slots ())),
      callee_saved (places.of_registers (~crtl->abi->full_reg_clobbers ())
                    & ~link_place (places))
{
  available = places.all_slots ();
  bool is_restricted = false;
  for_each_place (places.all_registers (), [&] (place each) {
    const unsigned regno = places.regno_at (each);
    if (df_regs_ever_live_p (regno))
      saved_at_first |= only (each) & callee_saved;
    else if (only (each) & (callee_saved | link_place (places)))
      return;
    if (target_allows (regno))
      available |= only (each);
    else
      is_restricted = true;
  });
  for_each_place (available & places.all_registers (), [&] (place each) {
    if (processor::is_better_free (places.regno_at (each)))
      available &= ~only (each);
  });
  if (!may_change)
    return;
  first_layout = lay_out_frame ();
  if (!is_restricted)
    offer_more ();
}

/* Has the function save SAVED.  Returns whether all offsets still hold.  */
bool
saved_registers::keeps_layout (place_set saved)
{
  for_each_place (callee_saved, [&] (place each) {
    df_set_regs_ever_live (places.regno_at (each), saved & only (each));
  });
  const std::array<poly_int64, 2> layout = lay_out_frame ();
  return known_eq (layout[0], first_layout[0])
         && known_eq (layout[1], first_layout[1]);
}

void
saved_registers::offer_more ()
{
  const bool is_free = is_frame_empty (places.all_slots ());
  place_set saved = saved_at_first;
  for (int i = 0; i < max_new_saves && (callee_saved & ~saved); i++)
    {
      const place next = __builtin_ctzll (callee_saved & ~saved);
      const unsigned regno = places.regno_at (next);
      if (!target_allows (regno)
          || (!is_free && !keeps_layout (saved | only (next))))
        break;
      saved |= only (next);
    }
  available |= saved & ~saved_at_first;
  keeps_layout (saved_at_first);
}

bool
saved_registers::is_frame_empty (place_set used) const
{
  return has_only_slots && !(used & places.all_slots ());
}

int
saved_registers::price (place_set used)
{
  if (!may_change)
    return 0;
  const bool is_empty = is_frame_empty (used);
  const place_set saved
      = (used & callee_saved) | (is_empty ? 0 : saved_at_first);
  const place_set key = saved | (is_empty ? only (nowhere) : 0);
  for (const auto &[known, price] : prices)
    if (known == key)
      return price;

  HARD_REG_SET set;
  CLEAR_HARD_REG_SET (set);
  for_each_place (saved, [&] (place each) {
    SET_HARD_REG_BIT (set, places.regno_at (each));
  });
  if (const auto link = processor::link_register ();
      link && df_regs_ever_live_p (*link))
    SET_HARD_REG_BIT (set, *link);
  /* A save that takes no byte still takes time.  */
  const int per_save = optimize_size == OPTIMIZE_SIZE_MAX ? 2 : per_byte;
  /* Without gaps, prologues are more alike.  */
  const place_set gaps
      = saved ? callee_saved & ~saved & (only (floor_log2 (saved)) - 1) : 0;
  const bool has_locals = !is_empty && maybe_ne (get_frame_size (), 0);
  prices.emplace_back (key, per_byte * processor::frame_bytes (set, has_locals)
                                + per_save * popcount_hwi (saved)
                                + popcount_hwi (gaps));
  return prices.back ().second;
}

void
saved_registers::update (place_set before, place_set after)
{
  if (!may_change)
    return;
  /* A register that no instruction named is saved for some other reason.  */
  const place_set needed = (after | (saved_at_first & ~before)) & callee_saved;
  if (is_frame_empty (after))
    {
      frame_offset = 0;
      keeps_layout (needed);
    }
  else if (!keeps_layout (needed) && !keeps_layout (needed | saved_at_first))
    {
      const bool holds
          = keeps_layout ((available | saved_at_first) & callee_saved);
      gcc_assert (holds);
    }
}

} // namespace peepx::registers
