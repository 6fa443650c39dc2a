/* An instruction is valid with other registers if it is still the same pattern,
   and meets its constraints.  Another pattern might be one that GCC can handle
   only before allocation.  */

#include "registers/rtl/measure.h"

#include <sreal.h>

#include "registers/targets/target.h"

namespace peepx::registers
{
namespace
{

bool
matches_as_before (rtx_insn *insn)
{
  if (recog (PATTERN (insn), insn, nullptr) != INSN_CODE (insn))
    return false;
  extract_insn (insn);
  return constrain_operands (1, get_enabled_alternatives (insn));
}

/* What it costs at -Os to run one more instruction in BLOCK.  No gain of a few
   bytes is worth a copy in a loop.  */
int
price_of_time (basic_block block)
{
  if (optimize_size == OPTIMIZE_SIZE_MAX)
    return 0;
  const sreal runs
      = block->count.to_sreal_scale (ENTRY_BLOCK_PTR_FOR_FN (cfun)->count);
  return (std::min (runs, sreal (16)) * per_byte).to_int ();
}

} // namespace

trial::trial (const site &origin, const place *places,
              const std::function<rtx (place, rtx)> &operand_at)
{
  for (const mention &each : origin.mentions)
    change (each.where, operand_at (places[each.operand], *each.where));
  valid = matches_as_before (origin.insn);
  if (valid || !origin.commutes[0])
    return;
  const rtx first = *origin.commutes[0];
  change (origin.commutes[0], *origin.commutes[1]);
  change (origin.commutes[1], first);
  valid = matches_as_before (origin.insn);
}

void
trial::change (rtx *where, rtx value)
{
  old.safe_push ({ where, std::exchange (*where, value) });
}

trial::~trial ()
{
  while (!old.is_empty ())
    {
      const auto [where, value] = old.pop ();
      *where = value;
    }
  recog_data.insn = nullptr;
}

machine_mode
mode_of_copy (unsigned width)
{
  return width <= 4 && !WORD_REGISTER_OPERATIONS ? machine_mode (SImode)
                                                 : machine_mode (word_mode);
}

rtx
rtl_yardstick::shared_operand (place where, machine_mode mode)
{
  rtx &made = operands[mode * 64 + where];
  if (!made)
    made = places.rtx_at (where, mode);
  return made;
}

int
rtl_yardstick::measure_new_copy (const step &copy, const place *at)
{
  const machine_mode mode = mode_of_copy (copy.operands[0].width);
  const rtx set = gen_rtx_SET (shared_operand (at[0], mode),
                               shared_operand (at[1], mode));
  if (!spare_insn)
    spare_insn = make_insn_raw (set);
  PATTERN (spare_insn) = set;
  INSN_CODE (spare_insn) = -1;
  if (recog_memoized (spare_insn) < 0 || !matches_as_before (spare_insn))
    return impossible;
  return per_byte * processor::length (spare_insn, true) + 1
         + price_of_time (BLOCK_FOR_INSN (source.sites[copy.site].insn));
}

int
rtl_yardstick::measure (const step &measured, const place *at)
{
  if (measured.does == action::new_copy)
    return measure_new_copy (measured, at);
  const site &origin = source.sites[measured.site];
  const trial tried (origin, at, [&] (place where, rtx old) {
    return shared_operand (where, GET_MODE (old));
  });
  if (!tried.is_valid ())
    return impossible;
  /* At the same length, no instruction is better than a copy, and that is
     better than an access to memory.  */
  int extra = measured.may_vanish ();
  for (size_t i = 0; i < measured.operands.size (); i++)
    extra += places.is_slot (at[i]);
  return per_byte * processor::length (origin.insn, origin.flags_are_live)
         + extra;
}

} // namespace peepx::registers
