/* Reaches fixed addresses that lie near one another from one literal:

     ldr   r3, =0x40013800            ldr   r3, =0x40013800
     str   r0, [r3]                   str   r0, [r3]
     ldr   r2, =0x4001380c     =>
     str   r1, [r2]                   str   r1, [r3, #12]

   The addresses are numbers, or lie within one object, so that the linker stays
   free to place and to drop each variable.  This runs before registers are
   allocated.  An anchor is kept in one register only for a short way, and is
   loaded again elsewhere, which costs no second literal.  */

#include "constants/values/values.h"

#include "constants/targets/target.h"
#include "constants/values/edit.h"
#include "support/remarks.h"

namespace peepx::constants
{
namespace
{

/* A pseudo register that is set once, to a fixed address, and is used only as
   the base of accesses.  */
struct fixed_base
{
  rtx_insn *load;
  rtx reg;
  /* Zero for a number.  */
  rtx symbol;
  HOST_WIDE_INT offset;
  std::vector<rtx_insn *> accesses = {};
  /* The offset of the anchor that is to take its place.  */
  HOST_WIDE_INT anchor = 0;

  rtx address_at (HOST_WIDE_INT other) const
  {
    return plus_constant (Pmode, symbol, other);
  }
};

/* Whether USE is the base of its instruction's access, and nothing else.  */
bool
is_base_of_access (df_ref use)
{
  const rtx *access = plain_access_in (DF_REF_INSN (use));
  const_rtx set = PATTERN (DF_REF_INSN (use));
  /* Thumb-1 has no offset in a load that extends the sign.  */
  return access && base_and_offset (*access).first == DF_REF_REG (use)
         && GET_CODE (SET_SRC (set)) != SIGN_EXTEND
         && count_occurrences (set, DF_REF_REG (use), true) == 1;
}

std::optional<fixed_base>
fixed_base_set_by (rtx_insn *insn)
{
  const_rtx set = PATTERN (insn);
  if (GET_CODE (set) != SET || !REG_P (SET_DEST (set))
      || HARD_REGISTER_P (SET_DEST (set)) || GET_MODE (SET_DEST (set)) != Pmode
      || DF_REG_DEF_COUNT (REGNO (SET_DEST (set))) != 1)
    return std::nullopt;
  rtx symbol, offset;
  split_const (avoid_constant_pool_reference (SET_SRC (set)), &symbol, &offset);
  if (CONST_INT_P (symbol))
    offset = symbol, symbol = const0_rtx;
  else if (!SYMBOL_REF_P (symbol) || SYMBOL_REF_TLS_MODEL (symbol) || flag_pic)
    return std::nullopt;

  fixed_base base = { insn, SET_DEST (set), symbol, INTVAL (offset) };
  for (df_ref use = DF_REG_USE_CHAIN (REGNO (base.reg)); use;
       use = DF_REF_NEXT_REG (use))
    if (DF_REF_IS_ARTIFICIAL (use))
      return std::nullopt;
    else if (DEBUG_INSN_P (DF_REF_INSN (use)))
      continue;
    else if (is_base_of_access (use))
      base.accesses.push_back (DF_REF_INSN (use));
    else
      return std::nullopt;
  return base.accesses.empty () ? std::nullopt : std::optional (base);
}

/* Adds to the pending changes that ACCESS is to go through REG, which lies
   DISTANCE bytes below its present base.  */
void
rebase (rtx_insn *access, rtx reg, HOST_WIDE_INT distance)
{
  rtx *place = plain_access_in (access);
  rtx address
      = plus_constant (Pmode, reg, base_and_offset (*place).second + distance);
  validate_change (access, place, replace_equiv_address_nv (*place, address),
                   true);
}

constexpr int impossible = 1 << 20;

/* What BASE takes with ANCHOR, but for the literal.  */
int
bytes_with (const fixed_base &base, HOST_WIDE_INT anchor)
{
  int bytes = literal_bytes (base.address_at (anchor)) ? 2 : 4;
  for (rtx_insn *access : base.accesses)
    {
      rebase (access, base.reg, base.offset - anchor);
      const bool is_valid = verify_changes (0);
      if (is_valid)
        bytes += live_insn{ access, {} }.bytes ();
      cancel_changes (0);
      if (!is_valid)
        return impossible;
    }
  return bytes;
}

/* The word at or below the lowest access through BASE.  */
HOST_WIDE_INT
lowest_word (const fixed_base &base)
{
  HOST_WIDE_INT lowest = HOST_WIDE_INT_MAX;
  for (rtx_insn *access : base.accesses)
    lowest
        = std::min (lowest, base_and_offset (*plain_access_in (access)).second);
  return (base.offset + lowest) & -4;
}

/* Gives each of BASES, which are near one another, an anchor: the last one, if
   that is no worse than one of its own.  Returns the bytes saved.  */
int
choose_anchors (const std::vector<fixed_base *> &bases)
{
  std::set<HOST_WIDE_INT> old_words, new_words;
  const auto pay = [] (const fixed_base &base, HOST_WIDE_INT anchor,
                       const std::set<HOST_WIDE_INT> &words) {
    return bytes_with (base, anchor)
           + (words.count (anchor) ? 0
                                   : literal_bytes (base.address_at (anchor)));
  };
  int saving = 0;
  HOST_WIDE_INT last = bases.front ()->offset;
  for (fixed_base *base : bases)
    {
      int least = INT_MAX;
      for (HOST_WIDE_INT anchor : { last, base->offset, lowest_word (*base) })
        if (const int bytes = pay (*base, anchor, new_words); bytes < least)
          least = bytes, base->anchor = anchor;
      saving += pay (*base, base->offset, old_words) - least;
      old_words.insert (base->offset);
      new_words.insert (last = base->anchor);
    }
  return saving;
}

/* Whether a register may stay in use from EARLIER to LATER.  */
bool
is_short_way (rtx_insn *earlier, const rtx_insn *later)
{
  constexpr int most_insns = 12;
  if (BLOCK_FOR_INSN (earlier) != BLOCK_FOR_INSN (later))
    return false;
  for (int n = 0; n < most_insns && earlier && !CALL_P (earlier); n++)
    if ((earlier = next_nonnote_nondebug_insn_bb (earlier)) == later)
      return true;
  return false;
}

/* The old loads are left to die.  BASES are in the order of the code.  */
void
use_anchors (const std::vector<fixed_base *> &bases)
{
  std::map<HOST_WIDE_INT, std::pair<rtx_insn *, rtx>> last_loads;
  for (const fixed_base *base : bases)
    {
      auto &[load, reg] = last_loads[base->anchor];
      if (!load || !is_short_way (load, base->load))
        {
          start_sequence ();
          reg = force_reg (Pmode, base->address_at (base->anchor));
          rtx_insn *const insns = get_insns ();
          end_sequence ();
          emit_insn_before_setloc (insns, base->load,
                                   INSN_LOCATION (base->load));
        }
      load = base->load;
      for (rtx_insn *access : base->accesses)
        rebase (access, reg, base->offset - base->anchor);
      apply_change_group ();
    }
}

bool
anchor_if_shorter (std::vector<fixed_base *> bases)
{
  const int saving = choose_anchors (bases);
  std::sort (bases.begin (), bases.end ());
  const location_t where = INSN_LOCATION (bases.front ()->load);
  if (saving <= 0 || !claim_change (pass_id::constants, cfun->decl, where))
    return false;
  use_anchors (bases);
  remark_done (pass_id::constants, cfun->decl, where,
               "reached neighbouring addresses from one base, to save about "
                   + std::to_string (saving) + " bytes");
  return true;
}

} // namespace

bool
share_address_bases (function *)
{
  std::vector<fixed_base> bases;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONJUMP_INSN_P (insn))
      if (const std::optional<fixed_base> base = fixed_base_set_by (insn))
        bases.push_back (*base);

  /* By object, in the order in which the code names them, and by address.  */
  std::map<std::string_view, size_t> objects;
  std::vector<std::tuple<size_t, HOST_WIDE_INT, fixed_base *>> sorted;
  for (fixed_base &base : bases)
    {
      const char *name
          = SYMBOL_REF_P (base.symbol) ? XSTR (base.symbol, 0) : "";
      sorted.emplace_back (
          objects.try_emplace (name, objects.size ()).first->second,
          lowest_word (base), &base);
    }
  std::sort (sorted.begin (), sorted.end ());

  constexpr HOST_WIDE_INT page = 4096;
  bool changed = false;
  std::vector<fixed_base *> group;
  for (size_t i = 0; i < sorted.size (); i++)
    {
      const auto [object, address, base] = sorted[i];
      group.push_back (base);
      if (i + 1 == sorted.size () || std::get<0> (sorted[i + 1]) != object
          || std::get<1> (sorted[i + 1]) - address >= page)
        changed |= anchor_if_shorter (std::exchange (group, {}));
    }
  return changed;
}

} // namespace peepx::constants
