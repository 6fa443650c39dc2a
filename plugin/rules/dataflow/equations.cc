#include "rules/dataflow/equations.h"

namespace peepx::rules
{

namespace
{

// Older ones are forgotten, which bounds the work for each insn.
constexpr std::size_t most_equations = 24;

// A fixed register may change behind the compiler's back, but for those that
// hold the frame, and the flags.
bool
is_steady (const_rtx reg)
{
  const unsigned regno = REGNO (reg);
  if (GET_MODE_CLASS (GET_MODE (reg)) == MODE_CC)
    return true;
  return is_integer_register (reg)
         && (!fixed_regs[regno] || regno == STACK_POINTER_REGNUM);
}

// Whether X has one value for as long as its registers and memory have.
bool
is_repeatable (const_rtx x)
{
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, x, NONCONST)
    if (const rtx_code code = GET_CODE (*part);
        code == UNSPEC || code == ASM_OPERANDS || code == SCRATCH || code == PC
        || (code == REG && !is_steady (*part))
        || (code == MEM
            && (!SCALAR_INT_MODE_P (GET_MODE (*part))
                || !ADDR_SPACE_GENERIC_P (MEM_ADDR_SPACE (*part)))))
      return false;
  return !side_effects_p (x);
}

// The set of S, if it holds once S has run.
rtx
lasting_set (const step &s)
{
  rtx set = NONJUMP_INSN_P (s.insn) && !RTX_FRAME_RELATED_P (s.insn)
                ? lone_set (PATTERN (s.insn))
                : NULL_RTX;
  if (!set || !is_repeatable (set))
    return NULL_RTX;
  const_rtx destination = SET_DEST (set), source = SET_SRC (set);
  if (MEM_P (destination)
          ? !REG_P (source) && !CONST_INT_P (source)
          : !REG_P (destination) || REGNO (destination) == STACK_POINTER_REGNUM)
    return NULL_RTX;
  return hard_reg_set_intersect_p (s.reads, s.writes) ? NULL_RTX : set;
}

bool
is_whole_copy (const_rtx set)
{
  return REG_P (SET_DEST (set)) && REG_P (SET_SRC (set))
         && GET_MODE (SET_DEST (set)) == word_mode;
}

// Whether INSN may change memory that it does not name, or must see afresh what
// others have stored.
bool
is_memory_fence (const rtx_insn *insn)
{
  return CALL_P (insn) || volatile_refs_p (PATTERN (insn))
         || asm_noperands (PATTERN (insn)) >= 0;
}

} // namespace

equation::equation (rtx set) : set (set)
{
  find_all_hard_regs (set, &registers);
}

bool
equations::has (const_rtx set) const
{
  return std::any_of (m_all.begin (), m_all.end (), [&] (const equation &e) {
    return rtx_equal_p (e.set, set);
  });
}

void
equations::add (rtx set)
{
  if (has (set))
    return;
  if (m_all.size () == most_equations)
    m_all.erase (m_all.begin ());
  m_all.emplace_back (set);
}

void
equations::forget_memory (const rtx_insn *insn)
{
  const bool is_fence = is_memory_fence (insn);
  if (!is_fence && !contains_mem_rtx_p (PATTERN (insn)))
    return;
  const auto is_lost = [&] (const equation &e) {
    return contains_mem_rtx_p (e.set)
           && (is_fence || may_store_into (insn, e.set));
  };
  m_all.erase (std::remove_if (m_all.begin (), m_all.end (), is_lost),
               m_all.end ());
}

// The set of E with copies in place of the WRITTEN registers.  Null if one has
// no copy, or if the set then says nothing.
rtx
equations::through_copies (const equation &e, const HARD_REG_SET &written) const
{
  rtx set = e.set;
  for (const equation &copy : m_all)
    if (is_whole_copy (copy.set))
      if (const unsigned lost = REGNO (SET_DEST (copy.set)),
          kept = REGNO (SET_SRC (copy.set));
          TEST_HARD_REG_BIT (written, lost)
          && TEST_HARD_REG_BIT (e.registers, lost)
          && !TEST_HARD_REG_BIT (written, kept)
          && !TEST_HARD_REG_BIT (e.registers, kept))
        {
          set = copy_rtx (set);
          subrtx_ptr_iterator::array_type array;
          FOR_EACH_SUBRTX_PTR (part, array, &set, NONCONST)
            if (REG_P (**part) && REGNO (**part) == lost)
              **part = gen_raw_REG (GET_MODE (**part), kept);
        }
  return set == e.set
                 || hard_reg_set_intersect_p (equation (set).registers, written)
             ? NULL_RTX
             : set;
}

void
equations::forget_registers (const HARD_REG_SET &written)
{
  const auto is_lost = [&] (const equation &e) {
    return hard_reg_set_intersect_p (e.registers, written);
  };
  std::vector<rtx> rescued;
  for (const equation &e : m_all)
    if (rtx set = is_lost (e) ? through_copies (e, written) : NULL_RTX)
      rescued.push_back (set);
  m_all.erase (std::remove_if (m_all.begin (), m_all.end (), is_lost),
               m_all.end ());
  for (rtx set : rescued)
    add (set);
}

// If S adds a constant to a register that lies at a known distance from
// another, the set that gives the new distance.
rtx
equations::after_step (const step &s) const
{
  const_rtx set = lone_set (PATTERN (s.insn));
  if (!set || !REG_P (SET_DEST (set)) || GET_MODE (SET_DEST (set)) != word_mode)
    return NULL_RTX;
  poly_int64 by = 0, distance = 0;
  if (rtx_equal_p (strip_offset (SET_SRC (set), &by), SET_DEST (set)))
    for (const equation &e : m_all)
      if (rtx_equal_p (SET_DEST (e.set), SET_DEST (set))
          && REG_P (strip_offset (SET_SRC (e.set), &distance))
          && !hard_reg_set_intersect_p (equation (SET_SRC (e.set)).registers,
                                        s.writes))
        return gen_rtx_SET (SET_DEST (e.set),
                            plus_constant (word_mode, SET_SRC (e.set), by));
  return NULL_RTX;
}

void
equations::step_forward (const step &s)
{
  // An asm that names no clobber may still be a context switch.
  if (volatile_insn_p (PATTERN (s.insn)))
    return m_all.clear ();
  rtx stepped = after_step (s);
  forget_memory (s.insn);
  forget_registers (s.writes);
  if (stepped)
    add (stepped);
  if (rtx set = lasting_set (s))
    {
      add (set);
      if (is_whole_copy (set) && REGNO (SET_SRC (set)) != STACK_POINTER_REGNUM)
        add (gen_rtx_SET (SET_SRC (set), SET_DEST (set)));
    }
}

bool
equations::meet (const equations &other)
{
  const std::size_t before = m_all.size ();
  m_all.erase (
      std::remove_if (m_all.begin (), m_all.end (),
                      [&] (const equation &e) { return !other.has (e.set); }),
      m_all.end ());
  return m_all.size () < before;
}

// Segments start unreached, which lets a set survive a loop.
equations_flow::equations_flow (const segment_graph &graph)
    : m_graph (graph), m_at_start (graph.size ())
{
  std::set<std::size_t> pending;
  for (std::size_t i = 0; i < graph.size (); i++)
    if (graph[i].is_entered_blindly ()
        || (graph[i].starts_block
            && find_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun), graph[i].block)))
      {
        m_at_start[i].emplace ();
        pending.insert (i);
      }
  solve (std::move (pending));
}

void
equations_flow::solve (std::set<std::size_t> pending)
{
  equations state;
  const auto flow_to = [&] (std::size_t later) {
    if (!m_at_start[later])
      m_at_start[later] = state;
    else if (!m_at_start[later]->meet (state))
      return;
    pending.insert (later);
  };
  while (!pending.empty ())
    {
      const std::size_t i = pending.extract (pending.begin ()).value ();
      const segment &here = m_graph[i];
      state = m_at_start[i].value_or (equations ());
      for (const step &s : here.steps)
        state.step_forward (s);
      if (!here.ends_block)
        flow_to (i + 1);
      else
        for (edge e : here.block->succs)
          if (e->dest->index != EXIT_BLOCK)
            flow_to (m_graph.first_of (e->dest));
    }
}

const equations &
equations_flow::before (std::size_t segment, std::size_t position)
{
  if (m_cursor_segment != segment || m_cursor_position > position)
    {
      m_cursor = m_at_start[segment].value_or (equations ());
      m_cursor_segment = segment;
      m_cursor_position = 0;
    }
  for (; m_cursor_position < position; m_cursor_position++)
    m_cursor.step_forward (m_graph[segment].steps[m_cursor_position]);
  return m_cursor;
}

void
equations_flow::update (std::size_t segment)
{
  m_cursor_segment.reset ();
  solve ({ segment });
}

} // namespace peepx::rules
