// The state is four sets of registers, nested one in another: those of which
// more than 0, 8, 16 and 32 bits are read.  Those are the widths that
// instructions have, and it makes merging two states a matter of four unions.

#include "rules/dataflow/needed-bits.h"

namespace peepx::rules
{

needed_bits::needed_bits (const HARD_REG_SET &always_live)
    : m_always_live (always_live)
{
  need (always_live);
}

unsigned
needed_bits::of (unsigned regno) const
{
  for (std::size_t i = 0; i < widths.size (); i++)
    if (!TEST_HARD_REG_BIT (m_beyond[i], regno))
      return widths[i];
  return all;
}

void
needed_bits::need (unsigned regno, unsigned bits)
{
  for (std::size_t i = 0; i < widths.size () && bits > widths[i]; i++)
    SET_HARD_REG_BIT (m_beyond[i], regno);
}

void
needed_bits::need (const HARD_REG_SET &registers)
{
  for (HARD_REG_SET &set : m_beyond)
    set |= registers;
}

bool
needed_bits::merge (const needed_bits &other)
{
  bool grew = false;
  for (std::size_t i = 0; i < widths.size (); i++)
    {
      grew |= !hard_reg_set_subset_p (other.m_beyond[i], m_beyond[i]);
      m_beyond[i] |= other.m_beyond[i];
    }
  return grew;
}

// Notes that the low BITS of X are read.  ALL stands for more than X's mode
// holds: where operations fill a word, GCC may count on those bits too.
void
needed_bits::need_for_value (const_rtx x, unsigned bits)
{
  const unsigned whole = bits == all ? all : MAX_BITSIZE_MODE_ANY_INT;
  switch (GET_CODE (x))
    {
    case REG:
      if (bits != all && is_integer_register (x)
          && TRULY_NOOP_TRUNCATION_MODES_P (GET_MODE (x), word_mode))
        need (REGNO (x), std::min (bits, bits_of (x)));
      else
        for (unsigned regno = REGNO (x); regno < END_REGNO (x); regno++)
          need (regno, all);
      return;

    case CONST_INT:
    case SYMBOL_REF:
    case LABEL_REF:
    case PC:
      return;

    // Bits above the highest one of a constant mask cannot show.
    case AND:
      if (bits != all && CONST_INT_P (XEXP (x, 1)))
        bits = std::clamp<unsigned> (floor_log2 (UINTVAL (XEXP (x, 1))) + 1, 1,
                                     bits);
      gcc_fallthrough ();
    case PLUS:
    case MINUS:
    case MULT:
    case IOR:
    case XOR:
      need_for_value (XEXP (x, 1), bits);
      gcc_fallthrough ();
    case NEG:
    case NOT:
    case ZERO_EXTEND:
    case SIGN_EXTEND:
      return need_for_value (XEXP (x, 0), bits);

    // The bits that a shift pushes beyond those wanted are not needed.  Its
    // count is, all of it.
    case ASHIFT:
      if (bits != all && SCALAR_INT_MODE_P (GET_MODE (x))
          && CONST_INT_P (XEXP (x, 1)) && UINTVAL (XEXP (x, 1)) < bits_of (x))
        bits = std::max<int> (
            std::min (bits, bits_of (x)) - INTVAL (XEXP (x, 1)), 1);
      need_for_value (XEXP (x, 1), whole);
      return need_for_value (XEXP (x, 0), bits);

    // A right shift brings down as many more bits as its count.
    case LSHIFTRT:
    case ASHIFTRT:
      if (bits >= BITS_PER_WORD || !SCALAR_INT_MODE_P (GET_MODE (x))
          || !CONST_INT_P (XEXP (x, 1))
          || UINTVAL (XEXP (x, 1)) >= BITS_PER_WORD)
        break;
      return need_for_value (XEXP (x, 0), bits + UINTVAL (XEXP (x, 1)));

    case ZERO_EXTRACT:
    case SIGN_EXTRACT:
      if (bits == all || BITS_BIG_ENDIAN || !REG_P (XEXP (x, 0))
          || !CONST_INT_P (XEXP (x, 1)) || !CONST_INT_P (XEXP (x, 2)))
        break;
      return need_for_value (XEXP (x, 0),
                             UINTVAL (XEXP (x, 1)) + UINTVAL (XEXP (x, 2)));

    case MEM:
      return need_for_value (XEXP (x, 0), MAX_BITSIZE_MODE_ANY_INT);

    default:
      break;
    }

  // The operands of an unspec may be anything that their modes deny.
  const bool is_opaque = GET_RTX_CLASS (GET_CODE (x)) == RTX_EXTRA
                         || GET_RTX_CLASS (GET_CODE (x)) == RTX_OBJ;
  const char *format = GET_RTX_FORMAT (GET_CODE (x));
  for (int i = 0; format[i]; i++)
    if (format[i] == 'e')
      need_for_value (XEXP (x, i), is_opaque ? all : whole);
    else if (format[i] == 'E')
      for (int j = 0; j < XVECLEN (x, i); j++)
        need_for_value (XVECEXP (x, i, j), all);
}

// AFTER is the state after SET.  Even a dead result needs a bit of its
// operands, since the insn is still there to read them.
void
needed_bits::need_for_set (const_rtx set, const needed_bits &after)
{
  const_rtx destination = SET_DEST (set);
  unsigned bits = MAX_BITSIZE_MODE_ANY_INT;
  if (is_integer_register (destination))
    {
      const unsigned wanted
          = std::min<unsigned> (after.of (REGNO (destination)), BITS_PER_WORD);
      bits = wanted > bits_of (destination) ? all : std::max (wanted, 1U);
    }
  else if (!REG_P (destination))
    need_for_value (destination, MEM_P (destination) ? bits : all);
  need_for_value (SET_SRC (set), bits);
}

// The unwinder may read all of what an insn that describes the frame saves.
void
needed_bits::step_back (const step &s)
{
  const needed_bits after = *this;
  for (HARD_REG_SET &set : m_beyond)
    set &= ~s.kills | m_always_live;

  const_rtx set = CALL_P (s.insn) ? nullptr : lone_set (PATTERN (s.insn));
  if (set && !RTX_FRAME_RELATED_P (s.insn))
    need_for_set (set, after);
  else
    need (s.reads);
}

// The registers that hold the stack and frame together or are reserved, as by
// -ffixed-REG.  An unwinder or a signal handler may read them anywhere.
static HARD_REG_SET
always_live_registers ()
{
  HARD_REG_SET registers
      = global_reg_set | (fixed_reg_set & reg_class_contents[GENERAL_REGS]);
  reg_set_to_hard_reg_set (&registers, &df->hardware_regs_used);
  reg_set_to_hard_reg_set (&registers, &df->regular_block_artificial_uses);
  return registers;
}

// It starts from what GCC's own dataflow takes to be read without any insn
// saying so: at the exit, and by the unwinder on its way to a handler.
needed_bits_flow::needed_bits_flow (const segment_graph &graph)
    : m_graph (graph),
      m_at_end (graph.size (), needed_bits (always_live_registers ()))
{
  HARD_REG_SET at_exit = {}, at_handler = {};
  reg_set_to_hard_reg_set (&at_exit, df->exit_block_uses);
  reg_set_to_hard_reg_set (&at_handler, &df->eh_block_artificial_uses);

  std::set<std::size_t> pending;
  for (std::size_t i = 0; i < graph.size (); i++)
    {
      pending.insert (pending.end (), i);
      if (bb_has_eh_pred (graph[i].block))
        m_at_end[i].need (at_handler);
    }
  for (edge e : EXIT_BLOCK_PTR_FOR_FN (cfun)->preds)
    if (e->src->index != ENTRY_BLOCK)
      m_at_end[graph.last_of (e->src)].need (at_exit);
  solve (std::move (pending));
}

// The latest segment goes first, which mostly runs against the flow.
void
needed_bits_flow::solve (std::set<std::size_t> pending)
{
  while (!pending.empty ())
    {
      const std::size_t i = pending.extract (--pending.end ()).value ();
      const segment &here = m_graph[i];
      needed_bits state = m_at_end[i];
      for (auto s = here.steps.rbegin (); s != here.steps.rend (); ++s)
        state.step_back (*s);

      const auto flow_to = [&] (std::size_t earlier) {
        if (m_at_end[earlier].merge (state))
          pending.insert (earlier);
      };
      if (!here.starts_block)
        flow_to (i - 1);
      else
        for (edge e : here.block->preds)
          if (e->src->index != ENTRY_BLOCK)
            flow_to (m_graph.last_of (e->src));
    }
}

const needed_bits &
needed_bits_flow::after (std::size_t segment, std::size_t position)
{
  if (m_cached_segment != segment)
    {
      const std::vector<step> &steps = m_graph[segment].steps;
      m_cached_after.resize (steps.size ());
      needed_bits state = m_at_end[segment];
      for (std::size_t i = steps.size (); i-- > 0;)
        {
          m_cached_after[i] = state;
          state.step_back (steps[i]);
        }
      m_cached_segment = segment;
    }
  return m_cached_after[position];
}

void
needed_bits_flow::update (std::size_t segment)
{
  m_cached_segment.reset ();
  solve ({ segment });
}

} // namespace peepx::rules
