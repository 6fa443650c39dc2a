/* Uses what the registers already hold, where that is shorter:

     ldr   r3, =0x40013800            ldr   r3, =0x40013800
     str   r0, [r3]                   str   r0, [r3]
     ldr   r3, =0x4001380c     =>
     str   r1, [r3]                   str   r1, [r3, #12]
     movs  r2, #0                     movs  r2, #0
     mvn   r0, #5                     subs  r0, r2, #6

   GCC does some of this, but forgets all at each label, and compares costs that
   are not sizes.  Here every way of getting a value is put to the target, and
   the shortest wins.  */

#include "constants/values/values.h"

#include "constants/debug-values.h"
#include "constants/targets/target.h"
#include "constants/values/edit.h"
#include "constants/values/flow.h"

namespace peepx::constants
{
namespace
{

/* Counts the loads of each literal, since only the last frees its word.  */
class literal_uses
{
public:
  explicit literal_uses (function *);

  /* What INSN bears of the pool.  */
  int share_of (rtx_insn *insn) const;

private:
  using key = std::pair<const char *, HOST_WIDE_INT>;
  static std::optional<std::pair<key, int>> literal_of (rtx_insn *);

  std::map<key, int> counts;
};

std::optional<std::pair<literal_uses::key, int>>
literal_uses::literal_of (rtx_insn *insn)
{
  const_rtx set = NONJUMP_INSN_P (insn) ? single_set (insn) : nullptr;
  rtx loaded = set ? avoid_constant_pool_reference (SET_SRC (set)) : pc_rtx;
  const int bytes = literal_bytes (loaded);
  rtx symbol, offset;
  split_const (loaded, &symbol, &offset);
  if (bytes == 0 || !(CONST_INT_P (loaded) || SYMBOL_REF_P (symbol)))
    return std::nullopt;
  return { { CONST_INT_P (loaded) ? key (nullptr, INTVAL (loaded))
                                  : key (XSTR (symbol, 0), INTVAL (offset)),
             bytes } };
}

literal_uses::literal_uses (function *)
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (const auto literal = literal_of (insn))
      counts[literal->first]++;
}

int
literal_uses::share_of (rtx_insn *insn) const
{
  const auto literal = literal_of (insn);
  const auto found = literal ? counts.find (literal->first) : counts.end ();
  return found == counts.end () ? 0 : literal->second / found->second;
}

/* One instruction, or two in a row, that give a register a known value.  */
struct making
{
  size_t first, last;
  rtx reg;
  value made;
};

/* Expressions of the register SOURCE, which holds HELD, that give WANTED.  */
std::vector<rtx>
derivations (rtx source, const value &held, const value &wanted)
{
  const machine_mode mode = wanted.mode;
  const std::optional<HOST_WIDE_INT> distance = wanted.distance_from (held);
  if (!distance)
    return {};
  std::vector<rtx> ways = { plus_constant (mode, source, *distance) };
  if (!wanted.is_number () || held.offset == 0 || wanted.offset == 0)
    return ways;
  rtx from = GEN_INT (held.offset), to = GEN_INT (wanted.offset);
  for (rtx_code code : { NEG, NOT })
    if (simplify_unary_operation (code, mode, from, mode) == to)
      ways.push_back (gen_rtx_fmt_e (code, mode, source));
  const int left = ctz_hwi (wanted.offset) - ctz_hwi (held.offset),
            right = floor_log2 (held.offset & GET_MODE_MASK (mode))
                    - floor_log2 (wanted.offset & GET_MODE_MASK (mode));
  for (auto [code, count] : { std::pair (ASHIFT, left), { LSHIFTRT, right } })
    if (count > 0
        && simplify_binary_operation (code, mode, from, GEN_INT (count)) == to)
      ways.push_back (gen_rtx_fmt_ee (code, mode, source, GEN_INT (count)));
  return ways;
}

/* Pairs of a number for REG and an expression of REG that then gives WANTED. */
std::vector<std::pair<HOST_WIDE_INT, rtx>>
two_step_makings (rtx reg, const value &wanted)
{
  std::vector<std::pair<HOST_WIDE_INT, rtx>> ways;
  const HOST_WIDE_INT goal = wanted.offset;
  for (HOST_WIDE_INT seed :
       { goal >> ctz_or_zero (goal), ~goal, -HOST_WIDE_INT_1 })
    for (rtx way :
         derivations (reg, { value::no_base, wanted.mode, seed }, wanted))
      ways.emplace_back (seed, way);
  /* Arm turns a byte into a negative multiple of 256 by swapping it.  */
  if (goal == sext_hwi (goal & 0xff00, 16))
    ways.emplace_back (
        goal >> 8 & 0xff,
        gen_rtx_SIGN_EXTEND (
            wanted.mode,
            gen_rtx_BSWAP (HImode, gen_rtx_REG (HImode, REGNO (reg)))));
  return ways;
}

class block_rewriter
{
public:
  block_rewriter (basic_block bb, register_state &state,
                  const std::vector<unsigned> &registers,
                  const literal_uses &literals)
      : bb (bb), state (state), registers (registers), literals (literals),
        insns (live_insns_of (bb))
  {
  }

  bool run ();

private:
  std::optional<making> making_at (size_t index) const;
  std::optional<making> with_next (const making &) const;
  void step_over (const making &, rtx_insn *before);
  edit without (const making &, bool keeps_last) const;
  edit ending_in (const making &, rtx source) const;
  std::vector<const live_insn *> readers_of (size_t index, const_rtx reg,
                                             const_rtx source) const;
  void offer_twin (best_edit &, const making &, rtx twin) const;
  std::vector<const live_insn *> accesses_through (size_t index, const_rtx reg,
                                                   const_rtx source) const;
  void offer_accesses_from (best_edit &, const making &, rtx base,
                            HOST_WIDE_INT distance) const;
  bool fold_sum (size_t index);
  bool remake (const making &);
  bool shorten_operands (const live_insn &);

  const basic_block bb;
  register_state &state;
  const std::vector<unsigned> &registers;
  const literal_uses &literals;
  const std::vector<live_insn> insns;
};

/* The register that INSN sets, if it may be made in any other way.  */
rtx
register_made_by (rtx_insn *insn)
{
  if (!may_edit (insn) || multiple_sets (insn)
      || side_effects_p (SET_SRC (single_set (insn))))
    return nullptr;
  rtx reg = SET_DEST (single_set (insn));
  return is_tracked (reg) && REGNO (reg) != STACK_POINTER_REGNUM
                 && !(frame_pointer_needed
                      && REGNO (reg) == HARD_FRAME_POINTER_REGNUM)
             ? reg
             : nullptr;
}

std::optional<making>
block_rewriter::making_at (size_t index) const
{
  rtx_insn *const insn = insns[index].insn;
  rtx reg = register_made_by (insn);
  const value made
      = reg ? state.of (SET_SRC (single_set (insn)), GET_MODE (reg)) : value ();
  if (!made)
    return std::nullopt;
  return making{ index, index, reg, made };
}

/* START together with the next instruction, if that goes on with its work.  */
std::optional<making>
block_rewriter::with_next (const making &start) const
{
  const size_t index = start.last + 1;
  if (index == insns.size ()
      || !rtx_equal_p (register_made_by (insns[index].insn), start.reg))
    return std::nullopt;
  rtx source = SET_SRC (single_set (insns[index].insn));
  if (!reg_mentioned_p (start.reg, source) || contains_mem_rtx_p (source))
    return std::nullopt;
  register_state between = state;
  between.step (insns[start.last].insn);
  const value made = between.of (source, start.made.mode);
  if (!made)
    return std::nullopt;
  return making{ start.first, index, start.reg, made };
}

/* An edit that removes the instructions of OLD, or all but the last.  */
edit
block_rewriter::without (const making &old, bool keeps_last) const
{
  edit change;
  change.count_saving (literals.share_of (insns[old.first].insn));
  for (size_t i = old.first; i < old.last + !keeps_last; i++)
    change.remove (insns[i]);
  return change;
}

/* The instructions that read what the one at INDEX puts into REG, if they are
   near, and SOURCE is unchanged until the last of them.  */
std::vector<const live_insn *>
block_rewriter::readers_of (size_t index, const_rtx reg, const_rtx source) const
{
  constexpr size_t reach = 24;
  std::vector<const live_insn *> readers;
  for (size_t i = index + 1; i < std::min (insns.size (), index + reach); i++)
    {
      rtx_insn *const insn = insns[i].insn;
      if (CALL_P (insn) || INSN_CODE (insn) < 0)
        break;
      if (reg_referenced_p (reg, PATTERN (insn)))
        readers.push_back (&insns[i]);
      if (insns[i].kills (reg))
        return readers;
      if (modified_in_p (source, insn) || reg_set_p (reg, insn))
        break;
    }
  return {};
}

/* Likewise, if REG serves each of them only as the base of an access.  */
std::vector<const live_insn *>
block_rewriter::accesses_through (size_t index, const_rtx reg,
                                  const_rtx source) const
{
  const std::vector<const live_insn *> readers
      = readers_of (index, reg, source);
  for (const live_insn *reader : readers)
    {
      const rtx *access = plain_access_in (reader->insn);
      const_rtx set = PATTERN (reader->insn);
      if (!access || !rtx_equal_p (base_and_offset (*access).first, reg)
          || (MEM_P (SET_DEST (set))
              && reg_overlap_mentioned_p (reg, SET_SRC (set))))
        return {};
    }
  return readers;
}

/* Has the readers of the register of OLD read TWIN, which holds the same.  */
void
block_rewriter::offer_twin (best_edit &best, const making &old, rtx twin) const
{
  const std::vector<const live_insn *> readers
      = readers_of (old.last, old.reg, twin);
  edit change = without (old, false);
  for (const live_insn *reader : readers)
    if (rtx pattern = reading_other (reader->insn, old.reg, REGNO (twin)))
      change.replace (*reader, &PATTERN (reader->insn), pattern);
    else
      return;
  if (!readers.empty ())
    best.offer (change, "used a value from the register that holds it");
}

/* Has the accesses through the register of OLD go through BASE, which lies
   DISTANCE below it.  The distance goes into each, or else into an index.  */
void
block_rewriter::offer_accesses_from (best_edit &best, const making &old,
                                     rtx base, HOST_WIDE_INT distance) const
{
  const char *const what = "reached an address from one in a register";
  const auto accesses = accesses_through (old.last, old.reg, base);
  if (accesses.empty ())
    return;
  edit direct = without (old, false);
  for (const live_insn *access : accesses)
    direct.readdress (
        *access, plus_constant (Pmode, base, distance + access->offset ()));
  best.offer (direct, what);

  if (REGNO (base) == REGNO (old.reg))
    return;
  rtx index = GEN_INT (distance + accesses[0]->offset ());
  edit indexed = ending_in (old, index);
  indexed.count_saving (-literal_bytes (index));
  for (const live_insn *access : accesses)
    {
      if (access->offset () != accesses[0]->offset ())
        return;
      indexed.readdress (*access, gen_rtx_PLUS (Pmode, base, old.reg));
    }
  best.offer (indexed, what);
}

/* GCC does not fold a sum of registers into a volatile access.  */
bool
block_rewriter::fold_sum (size_t index)
{
  rtx reg = register_made_by (insns[index].insn);
  rtx sum = reg ? SET_SRC (single_set (insns[index].insn)) : pc_rtx;
  if (GET_CODE (sum) != PLUS || GET_MODE (sum) != Pmode
      || !is_tracked (XEXP (sum, 0)) || !is_tracked (XEXP (sum, 1)))
    return false;
  const auto accesses = accesses_through (index, reg, sum);
  edit change;
  change.remove (insns[index]);
  for (const live_insn *access : accesses)
    change.readdress (*access,
                      plus_constant (Pmode, copy_rtx (sum), access->offset ()));
  best_edit best;
  if (!accesses.empty ())
    best.offer (change, "folded a sum into an access");
  return best.commit ();
}

/* An edit that replaces OLD by one instruction, which computes SOURCE.  Its
   pattern is new, since the old one may clobber the flags.  */
edit
block_rewriter::ending_in (const making &old, rtx source) const
{
  edit change = without (old, true);
  change.replace (insns[old.last], &PATTERN (insns[old.last].insn),
                  gen_rtx_SET (old.reg, source));
  return change;
}

bool
block_rewriter::remake (const making &old)
{
  const live_insn &last = insns[old.last];
  const machine_mode mode = old.made.mode;
  best_edit best;
  if (state.of (old.reg, mode).is (old.made))
    {
      best.offer (without (old, false), "a register held its value already");
      return best.commit ();
    }
  const int bytes = without (old, false).saving ().value ();
  const bool is_upper_half
      = old.first == old.last
        && GET_CODE (SET_SRC (single_set (last.insn))) == HIGH;
  for (unsigned regno : registers)
    {
      const value held = state.of_register (regno, mode);
      if (is_upper_half || !old.made.distance_from (held))
        continue;
      if (const HOST_WIDE_INT distance = *old.made.distance_from (held);
          mode == Pmode && IN_RANGE (distance, -4096, 4096))
        offer_accesses_from (best, old, gen_rtx_REG (mode, regno), distance);
      if (old.made.is (held))
        offer_twin (best, old, gen_rtx_REG (mode, regno));
      if (bytes > 2)
        for (rtx source :
             derivations (gen_rtx_REG (mode, regno), held, old.made))
          best.offer (ending_in (old, source),
                      "derived a value from a register");
    }
  if (old.made.is_number () && bytes > 4 && mode == word_mode
      && (optimize_size > 1 || old.first < old.last
          || bb->count <= ENTRY_BLOCK_PTR_FOR_FN (cfun)->count))
    for (const auto &[seed, source] : two_step_makings (old.reg, old.made))
      {
        edit change = ending_in (old, source);
        change.insert (last, old.reg, GEN_INT (seed));
        change.count_saving (-literal_bytes (GEN_INT (seed)));
        best.offer (change, "built a constant in fewer bytes");
      }
  return best.commit ();
}

/* Tries each register as the base of an access, and in place of a number.  */
bool
block_rewriter::shorten_operands (const live_insn &at)
{
  if (!may_edit (at.insn) || at.bytes () <= 2)
    return false;
  rtx set = single_set (at.insn);
  const rtx *access = plain_access_in (at.insn);
  const value address = access ? state.of (XEXP (*access, 0), Pmode) : value ();
  const bool is_operation
      = ARITHMETIC_P (SET_SRC (set)) || GET_CODE (SET_SRC (set)) == COMPARE;
  rtx *operand = is_operation ? &XEXP (SET_SRC (set), 1) : &SET_SRC (set);
  const machine_mode mode
      = GET_MODE (is_operation ? XEXP (SET_SRC (set), 0) : SET_DEST (set));
  const value number
      = CONST_INT_P (*operand) && SCALAR_INT_MODE_P (mode)
                && known_le (GET_MODE_SIZE (mode), UNITS_PER_WORD)
                && (is_operation || MEM_P (SET_DEST (set)))
            ? state.of (*operand, mode)
            : value ();
  best_edit best;
  for (unsigned regno : registers)
    {
      if (const auto offset
          = address.distance_from (state.of_register (regno, Pmode));
          offset && IN_RANGE (*offset, -4096, 4096)
          && regno != REGNO (base_and_offset (*access).first))
        {
          edit change;
          change.readdress (
              at, plus_constant (Pmode, gen_rtx_REG (Pmode, regno), *offset));
          best.offer (change, "reached an address from one in a register");
        }
      if (number && number.is (state.of_register (regno, mode)))
        {
          edit change;
          change.replace (at, operand, gen_rtx_REG (mode, regno));
          best.offer (change, "took a constant from a register");
        }
    }
  return best.commit ();
}

/* Brings the state past what has replaced OLD, which follows BEFORE.  */
void
block_rewriter::step_over (const making &old, rtx_insn *before)
{
  const rtx_insn *const end = old.last + 1 < insns.size ()
                                  ? insns[old.last + 1].insn
                                  : NEXT_INSN (BB_END (bb));
  for (rtx_insn *insn = NEXT_INSN (before); insn != end;
       insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn))
      state.step (insn);
  if (old.last > old.first || !state.of (old.reg, old.made.mode).is (old.made))
    forget_debug_values (NEXT_INSN (before), BB_END (bb), old.reg);
}

bool
block_rewriter::run ()
{
  bool changed = false;
  for (size_t i = 0; i < insns.size (); i++)
    {
      rtx_insn *const before = PREV_INSN (insns[i].insn);
      std::optional<making> old = making_at (i);
      const std::optional<making> longer = old ? with_next (*old) : old;
      if (longer && remake (*longer))
        old = longer;
      else if (old && !remake (*old))
        old.reset ();
      if (rtx reg = old ? nullptr : register_made_by (insns[i].insn);
          reg && fold_sum (i))
        old = making{ i, i, reg, {} };
      if (old)
        {
          step_over (*old, before);
          i = old->last;
        }
      else
        {
          changed |= shorten_operands (insns[i]);
          state.step (insns[i].insn);
        }
      changed |= bool (old);
    }
  return changed;
}

} // namespace

bool
reuse_held_values (function *fn)
{
  const std::vector<unsigned> registers = tracked_registers ();
  const literal_uses literals (fn);
  bool changed = false;
  visit_with_values (fn, [&] (basic_block bb, register_state &state) {
    changed |= block_rewriter (bb, state, registers, literals).run ();
  });
  return changed;
}

} // namespace peepx::constants
