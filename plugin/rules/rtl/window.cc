#include "rules/rtl/window.h"

namespace peepx::rules
{

needed_bits_flow &
function_flow::needed ()
{
  return m_needed ? *m_needed : m_needed.emplace (graph);
}

// If the first insn sinks, the window starts after the insns that it passes.
known_bits_flow &
function_flow::known ()
{
  return m_known ? *m_known : m_known.emplace (graph);
}

// A constant may stand in for another, whatever registers the insn has.
std::vector<rtx>
function_flow::premises (std::size_t segment, std::size_t position)
{
  if (!m_equations)
    m_equations.emplace (graph);
  const step &s = graph[segment].steps[position];
  std::vector<rtx> found = known ().before (segment, position).constants ();
  for (const equation &e : m_equations->before (segment, position).all ())
    if (REG_P (SET_DEST (e.set)) && CONSTANT_P (SET_SRC (e.set))
            ? std::none_of (found.begin (), found.end (),
                            [&] (rtx set) { return rtx_equal_p (set, e.set); })
            : hard_reg_set_intersect_p (e.registers, s.reads | s.writes))
      found.push_back (e.set);
  std::reverse (found.begin (), found.end ());
  return found;
}

rtx_insn *
function_flow::spare_insn ()
{
  return m_spare ? m_spare : m_spare = make_insn_raw (pc_rtx);
}

void
function_flow::update (std::size_t segment)
{
  if (m_needed)
    m_needed->update (segment);
  if (m_known)
    m_known->update (segment);
  if (m_equations)
    m_equations->update (segment);
}

window::window (function_flow &flow, std::size_t segment, std::size_t first)
    : window (flow, segment, first, first + 1, motion::none)
{
}

window::window (function_flow &flow, std::size_t segment, std::size_t first,
                std::size_t second, motion how)
    : m_flow (flow), m_segment (segment), m_steps (flow.graph[segment].steps),
      m_first (first), m_second (second), m_motion (how)
{
}

window::window (function_flow &flow, std::size_t segment, rtx premise,
                std::size_t first)
    : window (flow, segment, first, first, motion::none)
{
  m_premise.emplace (flow.spare_insn (), premise);
}

// A miss counts once, and only where the rule's author would look for a match.
rule_place
window::place () const
{
  const rtx_insn *const first = m_steps[m_first].insn;
  return { m_premise || m_flow.is_second_look ? nullptr : first,
           INSN_LOCATION (first) };
}

// An insn that describes the frame stands alone, as in GCC's own pass.
bool
window::reaches (std::size_t n)
{
  m_wanted_more |= n > 0;
  if (position (n) >= m_steps.size ()
      || (n > 1 && m_motion == motion::second_rises))
    return false;
  return n == 0
         || (!RTX_FRAME_RELATED_P (insn (0))
             && !RTX_FRAME_RELATED_P (insn (n)));
}

// What is needed after the first N insns of the window.  If the second has
// risen, the insns that it passed come after the window, and their needs count.
needed_bits
window::needed_after (std::size_t n) const
{
  needed_bits_flow &flow = m_flow.needed ();
  if (m_motion == motion::second_rises && n >= 2)
    {
      needed_bits state = flow.after (m_segment, m_second);
      for (std::size_t i = m_second - 1; i > m_first; i--)
        state.step_back (m_steps[i]);
      return state;
    }
  if (n > unsigned (has_premise ()) && m_motion != motion::second_rises)
    return flow.after (m_segment, position (n) - 1);
  needed_bits state = needed_after (n + 1);
  state.step_back (at (n));
  return state;
}

// Asked about a point beyond the segment, it says no.
bool
window::is_dead (std::size_t n, unsigned regno)
{
  if ((n > 0 && position (n - 1) >= m_steps.size ())
      || needed_after (n).of (regno) != 0)
    return false;
  SET_HARD_REG_BIT (m_assumed.dead, regno);
  return true;
}

bool
window::is_dead (std::size_t n, const_rtx reg)
{
  if (!REG_P (reg))
    return false;
  for (unsigned regno = REGNO (reg); regno < END_REGNO (reg); regno++)
    if (!is_dead (n, regno))
      return false;
  return true;
}

// Bits are followed only in a single general register.  Any other must be dead
// altogether.
bool
window::only_low_bits_needed (std::size_t n, const_rtx reg, unsigned bits)
{
  if (!is_integer_register (reg))
    return is_dead (n, reg);
  if (needed_after (n).of (REGNO (reg)) > bits)
    return false;
  SET_HARD_REG_BIT (m_assumed.partly_dead, REGNO (reg));
  return true;
}

// CONSTRAINT is as in a machine description: "r", "x".
static const HARD_REG_SET &
registers_of_class (const char *constraint)
{
  return reg_class_contents[reg_class_for_constraint (
      lookup_constraint (constraint))];
}

// Whether REGNO may be overwritten wherever it is dead.  A register that calls
// preserve may not: on a path that ends in a throw it looks dead, saved or not.
static bool
may_be_scratch (unsigned regno)
{
  return !fixed_regs[regno] && crtl->abi->clobbers_full_reg_p (regno)
         && targetm.hard_regno_scratch_ok (regno)
         && (df_regs_ever_live_p (regno)
             || !lookup_attribute ("naked", DECL_ATTRIBUTES (cfun->decl)))
#ifdef HARD_REGNO_RENAME_OK
         // This is how some targets protect an interrupt handler's registers.
         && HARD_REGNO_RENAME_OK (regno, regno)
#endif
      ;
}

// It goes by the allocator's order, which puts the cheapest registers first.
rtx
window::find_scratch (std::size_t from, std::size_t to, const char *constraint,
                      machine_mode mode, HARD_REG_SET *taken)
{
  HARD_REG_SET busy = needed_after (from).live () | *taken;
  for (std::size_t n = from; n < to; n++)
    busy |= at (n).writes;
  const HARD_REG_SET free = registers_of_class (constraint) & ~busy;

  for (unsigned i = 0; i < FIRST_PSEUDO_REGISTER; i++)
    {
#ifdef REG_ALLOC_ORDER
      const unsigned first = reg_alloc_order[i];
#else
      const unsigned first = i;
#endif
      if (!TEST_HARD_REG_BIT (free, first)
          || !targetm.hard_regno_mode_ok (first, mode))
        continue;
      const unsigned end = end_hard_regno (mode, first);
      unsigned regno = first;
      while (regno < end && TEST_HARD_REG_BIT (free, regno)
             && may_be_scratch (regno))
        regno++;
      if (regno < end)
        continue;
      add_to_hard_reg_set (taken, mode, first);
      add_to_hard_reg_set (&m_assumed.dead, mode, first);
      return gen_rtx_REG (mode, first);
    }
  return NULL_RTX;
}

const known_bits &
window::known ()
{
  m_assumed.known_bits = true;
  const known_bits &before = m_flow.known ().before (m_segment, m_first);
  if (m_motion != motion::first_sinks)
    return before;
  if (!m_known_after_sinking)
    {
      m_known_after_sinking = before;
      for (std::size_t i = m_first + 1; i < m_second; i++)
        m_known_after_sinking->step_forward (m_steps[i]);
    }
  return *m_known_after_sinking;
}

bit_facts
window::facts_of (const_rtx x)
{
  if (CONST_INT_P (x))
    return { ~UINTVAL (x), UINTVAL (x), 1 };
  if (!SCALAR_INT_MODE_P (GET_MODE (x)) || bits_of (x) > HOST_BITS_PER_WIDE_INT)
    return {};
  return known ().of (x, bits_of (x));
}

} // namespace peepx::rules
