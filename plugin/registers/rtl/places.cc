/* A spill slot is a place if the function does nothing with it but to load and
   store whole words.  No pointer can reach a spill slot, so that is for the
   instructions to say.  */

#include "registers/rtl/places.h"

namespace peepx::registers
{
namespace
{

/* The bytes of the frame that an access covers, as far as it says.  */
struct extent
{
  HOST_WIDE_INT first, size;

  bool overlaps (const extent &other) const
  {
    return first < other.first + other.size && other.first < first + size;
  }
};

/* Whether every other register that a frame is reached from has been
   eliminated in favour of BASE.  */
bool
is_frame_base (const_rtx base)
{
  return REG_P (base)
         && (REGNO (base) == STACK_POINTER_REGNUM
             || (frame_pointer_needed
                 && REGNO (base) == HARD_FRAME_POINTER_REGNUM));
}

std::optional<extent>
extent_at (const_rtx memory, poly_int64 offset)
{
  extent found;
  poly_int64 size = GET_MODE_SIZE (GET_MODE (memory));
  if (GET_MODE (memory) == BLKmode && MEM_SIZE_KNOWN_P (memory))
    size = MEM_SIZE (memory);
  if (known_eq (size, 0) || !size.is_constant (&found.size)
      || !offset.is_constant (&found.first))
    return std::nullopt;
  return found;
}

/* By its address.  */
std::optional<extent>
extent_from_base (const_rtx memory)
{
  poly_int64 offset;
  if (!is_frame_base (strip_offset (XEXP (memory, 0), &offset)))
    return std::nullopt;
  return extent_at (memory, offset);
}

/* By what the allocator noted, which holds however the address is formed.  */
std::optional<extent>
extent_of_spill (const_rtx memory)
{
  if (!MEM_OFFSET_KNOWN_P (memory))
    return std::nullopt;
  return extent_at (memory, MEM_OFFSET (memory));
}

/* The slot, if INSN just moves a word between one and a general register.  */
rtx
slot_moved_by (const rtx_insn *insn)
{
  const_rtx set = PATTERN (insn);
  if (GET_CODE (set) != SET || RTX_FRAME_RELATED_P (insn))
    return nullptr;
  rtx memory = SET_DEST (set), reg = SET_SRC (set);
  if (REG_P (memory))
    std::swap (memory, reg);
  return is_spill (memory) && GET_MODE (memory) == word_mode && REG_P (reg)
                 && REG_NREGS (reg) == 1 && !fixed_regs[REGNO (reg)]
                 && TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS],
                                       REGNO (reg))
                 && !MEM_VOLATILE_P (memory) && extent_from_base (memory)
                 && extent_of_spill (memory)
             ? memory
             : nullptr;
}

/* The parameter of which MEMORY is the whole or a part.  */
const_tree
parameter_in (const_rtx memory)
{
  const_tree base
      = MEM_EXPR (memory) ? get_base_address (MEM_EXPR (memory)) : nullptr;
  return base && TREE_CODE (base) == PARM_DECL ? base : nullptr;
}

bool
moves_stack_pointer (const rtx_insn *insn)
{
  return reg_set_p (stack_pointer_rtx, PATTERN (insn))
         || find_regno_note (insn, REG_INC, STACK_POINTER_REGNUM)
         || find_reg_note (insn, REG_ARGS_SIZE, nullptr);
}

bool
is_movable_register (unsigned regno)
{
  return TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], regno)
         && !fixed_regs[regno] && !global_regs[regno]
         && !(frame_pointer_needed && regno == HARD_FRAME_POINTER_REGNUM)
         && !bitmap_bit_p (&df->eh_block_artificial_uses, regno);
}

} // namespace

bool
is_spill (const_rtx x)
{
  return MEM_P (x) && MEM_EXPR (x)
         && MEM_EXPR (x) == get_spill_slot_decl (false);
}

place_map::place_map (bool with_slots)
{
  by_regno.fill (nowhere);
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    if (is_movable_register (regno))
      {
        by_regno[regno] = regnos.size ();
        regnos.push_back (regno);
      }
  if (with_slots)
    find_slots ();
}

void
place_map::note_store (const_rtx memory)
{
  written_parameters.insert (parameter_in (memory));
  if (const std::optional<extent> written = extent_from_base (memory))
    end_of_stores = std::max (end_of_stores, written->first + written->size);
}

void
place_map::find_slots ()
{
  std::vector<const_rtx> others;
  bool is_full = false;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    {
      if (!NONDEBUG_INSN_P (insn))
        continue;
      if (moves_stack_pointer (insn))
        return slots.clear ();
      note_stores (
          insn,
          [] (rtx to, const_rtx, void *map) {
            if (MEM_P (to))
              static_cast<place_map *> (map)->note_store (to);
          },
          this);
      if (const rtx slot = slot_moved_by (insn))
        {
          if (of_slot (slot) != nowhere)
            continue;
          is_full |= count () == nowhere;
          if (!is_full && !slots_under (slot))
            {
              slots.push_back (copy_rtx (slot));
              continue;
            }
        }
      subrtx_iterator::array_type array;
      FOR_EACH_SUBRTX (part, array, PATTERN (insn), NONCONST)
        if (*part && MEM_P (*part))
          others.push_back (*part);
    }

  place_set lost = 0;
  for (const_rtx memory : others)
    lost |= slots_under (memory);
  for (unsigned i = slots.size (); i-- > 0;)
    if (lost & only (regnos.size () + i))
      slots.erase (slots.begin () + i);
  leaves_slots = std::any_of (others.begin (), others.end (), is_spill);
  has_steady_frame = true;
}

bool
place_map::is_fixed_in_frame (const_rtx x) const
{
  if (!has_steady_frame)
    return false;
  if (!MEM_P (x))
    return is_frame_base (
        GET_CODE (x) == PLUS && CONST_INT_P (XEXP (x, 1)) ? XEXP (x, 0) : x);
  /* A sibling call puts its own arguments where these are.  */
  const_tree parameter = parameter_in (x);
  return parameter && is_gimple_reg_type (TREE_TYPE (parameter))
         && !TREE_ADDRESSABLE (parameter) && !MEM_VOLATILE_P (x)
         && !written_parameters.count (parameter) && !crtl->tail_call_emit
         && DECL_INCOMING_RTL (parameter)
         && MEM_P (DECL_INCOMING_RTL (parameter)) && extent_from_base (x)
         && extent_from_base (x)->first >= end_of_stores;
}

place
place_map::of_slot (const_rtx x) const
{
  for (unsigned i = 0; i < slots.size () && MEM_P (x); i++)
    if (rtx_equal_p (x, slots[i]))
      return regnos.size () + i;
  return nowhere;
}

place_set
place_map::slots_under (const_rtx memory) const
{
  const std::optional<extent> by_address = extent_from_base (memory);
  const bool spills = is_spill (memory);
  if (!by_address && !spills)
    return 0;
  const std::optional<extent> by_note
      = spills ? extent_of_spill (memory) : std::nullopt;
  place_set found = 0;
  for (unsigned i = 0; i < slots.size (); i++)
    if ((by_address && by_address->overlaps (*extent_from_base (slots[i])))
        || (spills
            && (!by_note || by_note->overlaps (*extent_of_spill (slots[i])))))
      found |= only (regnos.size () + i);
  return found;
}

place_set
place_map::of_registers (const HARD_REG_SET &set) const
{
  place_set found = 0;
  for (unsigned i = 0; i < regnos.size (); i++)
    if (TEST_HARD_REG_BIT (set, regnos[i]))
      found |= only (i);
  return found;
}

rtx
place_map::rtx_at (place where, machine_mode mode) const
{
  return is_slot (where) ? copy_rtx (slots[where - regnos.size ()])
                         : gen_raw_REG (mode, regnos[where]);
}

} // namespace peepx::registers
