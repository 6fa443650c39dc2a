// Each value has four facts: a mask of bits that are zero, a mask of bits that
// are one, a count of top bits that equal the sign, and a range.  The last two
// are not implied by the masks.  After a sign extension no single bit is known,
// yet a second extension would do nothing.  And a byte that is not zero is
// still a byte with one taken from it.
//
// The functions at the top give the facts of a result from those of its
// operands.  They know nothing of RTL.

#include "rules/dataflow/known-bits.h"

namespace peepx::rules
{

namespace
{

constexpr unsigned max_bits = 64;

std::uint64_t
low_mask (unsigned bits)
{
  return bits >= max_bits ? ~UINT64_C (0) : (UINT64_C (1) << bits) - 1;
}

// The width for which facts are kept.
unsigned
word_bits ()
{
  return std::min<unsigned> (BITS_PER_WORD, max_bits);
}

// How many of the top bits of a mask of BITS bits are set.
unsigned
leading_ones (std::uint64_t mask, unsigned bits)
{
  return bits - (floor_log2 (~mask & low_mask (bits)) + 1);
}

// F cut to BITS, with what its facts imply for one another.  A range that does
// not fit says nothing.
bit_facts
tidy (bit_facts f, unsigned bits)
{
  f.zeros &= low_mask (bits);
  f.ones &= low_mask (bits);
  if (f.most > low_mask (bits))
    f.least = 0;
  f.least = std::max (f.least, f.ones);
  f.most = std::min (f.most, ~f.zeros & low_mask (bits));
  f.zeros |= low_mask (bits) & ~low_mask (floor_log2 (f.most) + 1);
  f.sign_copies = std::max ({ std::min (f.sign_copies, bits), 1U,
                              leading_ones (f.zeros, bits),
                              leading_ones (f.ones, bits) });
  return f;
}

// The sign bit is always a copy of itself.
unsigned
fewer_copies (unsigned copies, unsigned lost)
{
  return copies > lost ? copies - lost : 1;
}

bit_facts
truncated (bit_facts f, unsigned from, unsigned to)
{
  f.sign_copies = fewer_copies (f.sign_copies, from - to);
  return tidy (f, to);
}

bit_facts
zero_extended (bit_facts f, unsigned from, unsigned to)
{
  return tidy ({ f.zeros | ~low_mask (from), f.ones, 1, f.least, f.most }, to);
}

bit_facts
sign_extended (bit_facts f, unsigned from, unsigned to)
{
  const auto extend = [=] (std::uint64_t mask) -> std::uint64_t {
    return sext_hwi (mask, from);
  };
  return tidy ({ extend (f.zeros), extend (f.ones), f.sign_copies + to - from },
               to);
}

// A narrow write says nothing of the rest of the word.
bit_facts
in_word (bit_facts f, unsigned bits)
{
  return bits < word_bits () ? bit_facts{ f.zeros, f.ones, 1 } : f;
}

bit_facts
complement (bit_facts f, unsigned bits)
{
  f = tidy (f, bits);
  return { f.ones, f.zeros, f.sign_copies, low_mask (bits) - f.most,
           low_mask (bits) - f.least };
}

// What is true of a value that is A or B.
bit_facts
either (bit_facts a, bit_facts b)
{
  return { a.zeros & b.zeros, a.ones & b.ones,
           std::min (a.sign_copies, b.sign_copies), std::min (a.least, b.least),
           std::max (a.most, b.most) };
}

// A + B + CARRY.  A carry is known where the least and the greatest sum agree
// on it, and the range is if both ends wrap or neither does.
bit_facts
sum (bit_facts a, bit_facts b, unsigned carry, unsigned bits)
{
  a = tidy (a, bits);
  b = tidy (b, bits);
  const std::uint64_t least = a.ones + b.ones + carry;
  const std::uint64_t greatest = ~a.zeros + ~b.zeros + carry;
  const std::uint64_t unsure_carries
      = (least ^ a.ones ^ b.ones) ^ (greatest ^ a.zeros ^ b.zeros);
  const std::uint64_t sure
      = (a.zeros | a.ones) & (b.zeros | b.ones) & ~unsure_carries;
  bit_facts f = { ~least & sure, least & sure,
                  fewer_copies (std::min (a.sign_copies, b.sign_copies), 1) };
  const auto wraps = [&] (std::uint64_t x, std::uint64_t y) {
    return carry ? x >= low_mask (bits) - y : x > low_mask (bits) - y;
  };
  if (wraps (a.least, b.least) == wraps (a.most, b.most))
    {
      f.least = (a.least + b.least + carry) & low_mask (bits);
      f.most = (a.most + b.most + carry) & low_mask (bits);
    }
  return f;
}

// A product has no more significant bits than its factors together.
bit_facts
product (bit_facts a, bit_facts b, unsigned bits)
{
  const unsigned length
      = 2 * bits - leading_ones (a.zeros, bits) - leading_ones (b.zeros, bits);
  return { ~low_mask (length), 0,
           fewer_copies (a.sign_copies + b.sign_copies, bits + 1) };
}

bool
is_narrow_integer (const_rtx x)
{
  return SCALAR_INT_MODE_P (GET_MODE (x)) && bits_of (x) <= max_bits;
}

// Fixed registers may change behind the compiler's back.
bool
is_tracked (const_rtx x)
{
  return is_integer_register (x) && !fixed_regs[REGNO (x)]
         && bits_of (x) <= word_bits ();
}

// Whether EQ of FLAGS means that A equals B.  In some modes it stands for
// another flag.
bool
tests_equality (machine_mode flags, [[maybe_unused]] rtx a,
                [[maybe_unused]] rtx b)
{
#ifdef SELECT_CC_MODE
  if (flags == SELECT_CC_MODE (EQ, a, b))
    return true;
#endif
  return flags == CCmode;
}

// A comparison that holds when a block's branch is taken.
struct comparison
{
  rtx_code code;
  const_rtx a, b;
};

// What the branch that ends S tests, if it compares a register, itself or
// through flags that the insn before it set.
std::optional<comparison>
comparison_at_end (const segment &s)
{
  if (s.steps.empty () || !any_condjump_p (s.steps.back ().insn)
      || EDGE_COUNT (s.block->succs) != 2)
    return std::nullopt;
  const_rtx choice = SET_SRC (pc_set (s.steps.back ().insn));
  const_rtx test = XEXP (choice, 0);
  if (!COMPARISON_P (test))
    return std::nullopt;
  const rtx_code code = GET_CODE (test);

  rtx a = XEXP (test, 0), b = XEXP (test, 1);
  if (GET_MODE_CLASS (GET_MODE (a)) == MODE_CC)
    {
      const_rtx set
          = s.steps.size () > 1 ? PATTERN (s.steps.end ()[-2].insn) : pc_rtx;
      if (GET_CODE (set) != SET || !rtx_equal_p (SET_DEST (set), a)
          || GET_CODE (SET_SRC (set)) != COMPARE)
        return std::nullopt;
      const machine_mode flags = GET_MODE (a);
      a = XEXP (SET_SRC (set), 0);
      b = XEXP (SET_SRC (set), 1);
      if (!is_tracked (a)
          || !(code == EQ || code == NE ? tests_equality (flags, a, b)
                                        : flags == CCmode))
        return std::nullopt;
    }
  if (!is_tracked (a) || !(CONST_INT_P (b) || is_tracked (b))
      || reg_set_p (a, s.steps.back ().insn)
      || (REG_P (b) && reg_set_p (b, s.steps.back ().insn)))
    return std::nullopt;
  return comparison{ XEXP (choice, 2) == pc_rtx ? code
                                                : reverse_condition (code),
                     a, b };
}

// What follows for the range of A if CODE holds between A and B.
bit_facts
range_given (rtx_code code, const bit_facts &a, const bit_facts &b,
             unsigned bits)
{
  if (a.most <= low_mask (bits - 1) && b.most <= low_mask (bits - 1)
      && (code == LT || code == LE || code == GT || code == GE))
    code = unsigned_condition (code);
  bit_facts f;
  if (code == LEU || (code == LTU && b.most > 0))
    f.most = b.most - (code == LTU);
  else if (code == GEU || (code == GTU && b.least < low_mask (bits)))
    f.least = b.least + (code == GTU);
  else if (code == NE && b.least == b.most && a.least < a.most)
    {
      f.least = a.least + (a.least == b.least);
      f.most = a.most - (a.most == b.most);
    }
  return f;
}

} // namespace

bit_facts
known_bits::of_register (unsigned regno, unsigned bits) const
{
  for (const entry &e : m_entries)
    if (e.regno == regno && bits <= word_bits ())
      return truncated (e.facts, word_bits (), bits);
  return {};
}

std::vector<rtx>
known_bits::constants () const
{
  std::vector<rtx> sets;
  for (const entry &e : m_entries)
    if ((e.facts.zeros | e.facts.ones) == low_mask (BITS_PER_WORD))
      sets.push_back (gen_rtx_SET (gen_raw_REG (word_mode, e.regno),
                                   gen_int_mode (e.facts.ones, word_mode)));
  return sets;
}

// Only a constant count within the width means the same on every target.
bit_facts
known_bits::of_shift (const_rtx x, unsigned bits) const
{
  const_rtx count = XEXP (x, 1);
  if (!CONST_INT_P (count) || UINTVAL (count) >= bits)
    return {};
  const unsigned n = UINTVAL (count);
  const bit_facts f = of (XEXP (x, 0), bits);
  if (n == 0)
    return f;
  if (GET_CODE (x) == ASHIFT)
    return { f.zeros << n | low_mask (n), f.ones << n,
             fewer_copies (f.sign_copies, n) };
  const bit_facts top
      = { f.zeros >> n, f.ones >> n, std::min (f.sign_copies, bits - n) };
  return GET_CODE (x) == LSHIFTRT ? zero_extended (top, bits - n, bits)
                                  : sign_extended (top, bits - n, bits);
}

// The result may have stray bits above BITS, which the caller tidies.
bit_facts
known_bits::of_operation (const_rtx x, unsigned bits) const
{
  const auto operand = [&] (int i) { return of (XEXP (x, i), bits); };
  const rtx_code code = GET_CODE (x);
  switch (code)
    {
    case ZERO_EXTEND:
    case SIGN_EXTEND:
      {
        if (!is_narrow_integer (XEXP (x, 0)))
          return {};
        const unsigned from = bits_of (XEXP (x, 0));
        return (code == ZERO_EXTEND ? zero_extended : sign_extended) (
            of (XEXP (x, 0), from), from, bits);
      }
    case ZERO_EXTRACT:
    case SIGN_EXTRACT:
      if (!CONST_INT_P (XEXP (x, 1)) || UINTVAL (XEXP (x, 1)) - 1 >= bits - 1)
        return {};
      return (code == ZERO_EXTRACT ? zero_extended : sign_extended) (
          {}, UINTVAL (XEXP (x, 1)), bits);
    case AND:
    case IOR:
    case XOR:
      {
        const bit_facts a = operand (0), b = operand (1);
        const unsigned copies = std::min (a.sign_copies, b.sign_copies);
        if (code == AND)
          return { a.zeros | b.zeros, a.ones & b.ones, copies };
        if (code == IOR)
          return { a.zeros & b.zeros, a.ones | b.ones, copies };
        return { (a.zeros & b.zeros) | (a.ones & b.ones),
                 (a.zeros & b.ones) | (a.ones & b.zeros), copies };
      }
    case NOT:
      return complement (operand (0), bits);
    case NEG:
      return sum (of (const0_rtx, bits), complement (operand (0), bits), 1,
                  bits);
    case PLUS:
      return sum (operand (0), operand (1), 0, bits);
    case MINUS:
      return sum (operand (0), complement (operand (1), bits), 1, bits);
    case MULT:
      return product (operand (0), operand (1), bits);
    case ASHIFT:
    case LSHIFTRT:
    case ASHIFTRT:
      return of_shift (x, bits);
    case IF_THEN_ELSE:
      return either (operand (1), operand (2));
    default:
      if (COMPARISON_P (x) && STORE_FLAG_VALUE == 1)
        return { ~UINT64_C (1), 0, 1 };
      return {};
    }
}

bit_facts
known_bits::of (const_rtx x, unsigned bits) const
{
  if (CONST_INT_P (x))
    return tidy ({ ~UINTVAL (x), UINTVAL (x), 1 }, bits);
  if (MEM_P (x) || !is_narrow_integer (x) || bits_of (x) != bits)
    return {};
  if (REG_P (x))
    return REG_NREGS (x) == 1 ? of_register (REGNO (x), bits) : bit_facts ();
  return tidy (of_operation (x, bits), bits);
}

// Notes FACTS for REG, which has none.
void
known_bits::record (const_rtx reg, bit_facts facts)
{
  record_word (REGNO (reg), in_word (facts, bits_of (reg)));
}

void
known_bits::record_word (unsigned regno, bit_facts facts)
{
  facts = tidy (facts, word_bits ());
  if (facts.zeros || facts.ones || facts.sign_copies > 1)
    m_entries.push_back ({ regno, facts });
}

// Where operations fill a word, GCC itself counts on a narrow load to extend.
bit_facts
known_bits::of_word_after (const_rtx set) const
{
  const_rtx source = SET_SRC (set);
  const unsigned bits = bits_of (SET_DEST (set));
  if (WORD_REGISTER_OPERATIONS && MEM_P (source))
    if (const rtx_code code = load_extend_op (GET_MODE (source));
        code != UNKNOWN)
      return (code == ZERO_EXTEND ? zero_extended
                                  : sign_extended) ({}, bits, word_bits ());
  return in_word (of (source, bits), bits);
}

// Only a lone set gives facts.  Every register that S may write loses its own.
void
known_bits::step_forward (const step &s)
{
  const_rtx set = PATTERN (s.insn);
  bool is_plain = true;
  // A clobber beside the set, such as that of the flags, does no harm unless it
  // touches the set's own registers.
  if (GET_CODE (set) == PARALLEL)
    {
      is_plain = XVECLEN (set, 0) == 2
                 && GET_CODE (XVECEXP (set, 0, 1)) == CLOBBER
                 && !reg_mentioned_p (XEXP (XVECEXP (set, 0, 1), 0),
                                      XVECEXP (set, 0, 0));
      set = XVECEXP (set, 0, 0);
    }
  is_plain &= GET_CODE (set) == SET && is_tracked (SET_DEST (set))
              && !CALL_P (s.insn);
  const bit_facts result = is_plain ? of_word_after (set) : bit_facts ();

  // An asm that names no clobber may still be a context switch.
  const bool forgets_all = !is_plain && INSN_CODE (s.insn) < 0
                           && volatile_insn_p (PATTERN (s.insn));
  const auto is_lost = [&] (const entry &e) {
    return forgets_all || TEST_HARD_REG_BIT (s.writes, e.regno);
  };
  m_entries.erase (
      std::remove_if (m_entries.begin (), m_entries.end (), is_lost),
      m_entries.end ());
  if (is_plain)
    record_word (REGNO (SET_DEST (set)), result);
  else if (CALL_P (s.insn))
    record_result (s.insn);
}

// Adds LEARNT to the facts of REG.  Facts that disagree belong to a path that
// is never taken.
void
known_bits::add (const_rtx reg, const bit_facts &learnt)
{
  const auto found
      = std::find_if (m_entries.begin (), m_entries.end (),
                      [&] (const entry &e) { return e.regno == REGNO (reg); });
  if (found == m_entries.end ())
    return record (reg, learnt);
  bit_facts both = found->facts;
  both.zeros |= learnt.zeros;
  both.ones |= learnt.ones;
  if (bits_of (reg) == word_bits ())
    {
      both.least = std::max (both.least, learnt.least);
      both.most = std::min (both.most, learnt.most);
    }
  both = tidy (both, word_bits ());
  if (!(both.zeros & both.ones) && both.least <= both.most)
    found->facts = both;
}

void
known_bits::assume (rtx_code code, const_rtx a, const_rtx b)
{
  const unsigned bits = bits_of (a);
  const bit_facts left = tidy (of (a, bits), bits),
                  right = tidy (of (b, bits), bits);
  if (code == EQ)
    return add (a, right);
  if (bits != word_bits () || code == UNKNOWN)
    return;
  // A counter that has not reached its end is taken to have come all the way,
  // which spares a round of the analysis for each turn of the loop.
  if (code == NE && right.least == right.most && left.least == left.most
      && left.most < right.most)
    {
      for (entry &e : m_entries)
        if (e.regno == REGNO (a))
          e.facts = tidy ({ 0, 0, 1, left.least, right.most - 1 }, bits);
      return;
    }
  add (a, range_given (code, left, right, bits));
  if (REG_P (b))
    add (b, range_given (swap_condition (code), right, left, bits));
}

// Notes what the ABI says of a value of TYPE that REG carries into or out of a
// FUNCTION of that type.
void
known_bits::record_passed (const_rtx reg, const_tree type, const_tree function,
                           bool is_result)
{
  if (!reg || !is_tracked (reg) || GET_MODE (reg) != word_mode
      || !INTEGRAL_TYPE_P (type) || !SCALAR_INT_MODE_P (TYPE_MODE (type)))
    return;
  int is_unsigned = TYPE_UNSIGNED (type);
  const unsigned bits = GET_MODE_UNIT_PRECISION (TYPE_MODE (type));
  if (bits < word_bits ()
      && promote_function_mode (type, TYPE_MODE (type), &is_unsigned, function,
                                is_result)
             == word_mode)
    record (reg, (is_unsigned ? zero_extended : sign_extended) ({}, bits,
                                                                word_bits ()));
}

void
known_bits::record_result (const rtx_insn *call)
{
  const_rtx set = PATTERN (call);
  if (GET_CODE (set) == PARALLEL)
    set = XVECEXP (set, 0, 0);
  if (GET_CODE (set) != SET || GET_CODE (SET_SRC (set)) != CALL)
    return;
  const_rtx address = XEXP (XEXP (SET_SRC (set), 0), 0);
  // GCC's own calls of its library do not go by the declarations.
  if (const_tree callee
      = SYMBOL_REF_P (address) ? SYMBOL_REF_DECL (address) : nullptr;
      callee && TREE_CODE (callee) == FUNCTION_DECL
      && !DECL_ARTIFICIAL (callee))
    record_passed (SET_DEST (set), TREE_TYPE (TREE_TYPE (callee)),
                   TREE_TYPE (callee), true);
}

known_bits
known_bits::on_entry ()
{
  known_bits state;
  // Arm's secure code must not trust its caller.
  if (lookup_attribute ("cmse_nonsecure_entry", DECL_ATTRIBUTES (cfun->decl)))
    return state;
  for (tree parameter = DECL_ARGUMENTS (cfun->decl); parameter;
       parameter = DECL_CHAIN (parameter))
    state.record_passed (DECL_INCOMING_RTL (parameter),
                         DECL_ARG_TYPE (parameter), TREE_TYPE (cfun->decl),
                         false);
  return state;
}

// Where paths join, only the common facts survive.  Facts can only be lost, so
// the analysis ends; they are lost a byte or more at a time, and a range after
// a few steps, so that it ends soon.
bool
known_bits::meet (const known_bits &other)
{
  bool lost = false;
  for (entry &e : m_entries)
    {
      bit_facts both
          = either (e.facts, other.of_register (e.regno, word_bits ()));
      both.most = std::min (both.most, low_mask (word_bits ()));
      const bool widens
          = both.least != e.facts.least || both.most != e.facts.most;
      if (both.zeros == e.facts.zeros && both.ones == e.facts.ones
          && both.sign_copies == e.facts.sign_copies && !widens)
        continue;
      if (widens && ++e.widenings > 2)
        both.least = 0, both.most = low_mask (word_bits ());

      // A counter would lose one bit a turn.  Give up a whole field instead.
      unsigned field = 1;
      const unsigned unsure = word_bits () - both.sign_copies;
      while (field < unsure)
        field = field < 8 ? 8 : 2 * field;
      if (both.sign_copies < e.facts.sign_copies)
        both.sign_copies = std::max (word_bits () - field, 1U);
      if (const std::uint64_t dropped
          = (both.zeros ^ e.facts.zeros) | (both.ones ^ e.facts.ones);
          dropped > 1)
        {
          const std::uint64_t kept = ~low_mask (
              std::max (8, 1 << ceil_log2 (floor_log2 (dropped) + 1)));
          both.zeros &= kept;
          both.ones &= kept;
        }
      e.facts = both;
      lost = true;
    }
  return lost;
}

// Segments start unreached, which is the optimistic guess that lets a fact
// survive a loop.
known_bits_flow::known_bits_flow (const segment_graph &graph)
    : m_graph (graph), m_at_start (graph.size ())
{
  std::set<std::size_t> pending;
  for (edge e : ENTRY_BLOCK_PTR_FOR_FN (cfun)->succs)
    if (e->dest->index != EXIT_BLOCK)
      {
        m_at_start[graph.first_of (e->dest)] = known_bits::on_entry ();
        pending.insert (graph.first_of (e->dest));
      }
  for (std::size_t i = 0; i < graph.size (); i++)
    if (graph[i].is_entered_blindly ())
      {
        m_at_start[i].emplace ();
        pending.insert (i);
      }
  solve (std::move (pending));
}

// The earliest segment goes first, which mostly follows the flow.
void
known_bits_flow::solve (std::set<std::size_t> pending)
{
  const auto flow_to = [&] (std::size_t later, const known_bits &state) {
    if (!m_at_start[later])
      m_at_start[later] = state;
    else if (!m_at_start[later]->meet (state))
      return;
    pending.insert (later);
  };
  known_bits state, refined;
  while (!pending.empty ())
    {
      const std::size_t i = pending.extract (pending.begin ()).value ();
      const segment &here = m_graph[i];
      state = m_at_start[i].value_or (known_bits ());
      for (const step &s : here.steps)
        state.step_forward (s);
      if (!here.ends_block)
        {
          flow_to (i + 1, state);
          continue;
        }
      const std::optional<comparison> test = comparison_at_end (here);
      for (edge e : here.block->succs)
        if (e->dest->index != EXIT_BLOCK)
          {
            refined = state;
            if (test && test->code != UNKNOWN)
              refined.assume (e->flags & EDGE_FALLTHRU
                                  ? reverse_condition (test->code)
                                  : test->code,
                              test->a, test->b);
            flow_to (m_graph.first_of (e->dest), refined);
          }
    }
}

const known_bits &
known_bits_flow::before (std::size_t segment, std::size_t position)
{
  if (m_cursor_segment != segment || m_cursor_position > position)
    {
      m_cursor = m_at_start[segment].value_or (known_bits ());
      m_cursor_segment = segment;
      m_cursor_position = 0;
    }
  for (; m_cursor_position < position; m_cursor_position++)
    m_cursor.step_forward (m_graph[segment].steps[m_cursor_position]);
  return m_cursor;
}

void
known_bits_flow::update (std::size_t segment)
{
  m_cursor_segment.reset ();
  solve ({ segment });
}

} // namespace peepx::rules
