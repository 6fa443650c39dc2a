#include "audit/model/claim.h"

#include "audit/symbolic/relations.h"
#include "audit/symbolic/target.h"
#include "prove/flags.h"

#include <algorithm>

namespace peepx::audit
{
namespace
{

void
for_each_rtx (rtx *x, const std::function<void (rtx *)> &visit)
{
  visit (x);
  for (rtx *part : x->parts)
    for_each_rtx (part, visit);
}

// What the instructions spell out about addresses and the stack.
struct survey
{
  // Addresses that are never spelt out only have to be equal, near or far.
  unsigned address_bits = 0;
  std::optional<unsigned> stack_pointer_bits;

  explicit survey (scene &s)
  {
    for (const std::vector<rtx *> *insns : { &s.matched, &s.emitted })
      for (rtx *insn : *insns)
        for_each_rtx (insn, [&] (rtx *x) { note (s, x); });
    address_bits = address_bits ? address_bits : 16;
  }

  void note (scene &s, rtx *x)
  {
    s.classify (x);
    if (x->identity)
      return;
    if (s.has_code (x, "reg") && register_count (s, x) == 1
        && s.way.reduced (are_same (*x->number, stack_pointer (s))).is_true ())
      stack_pointer_bits = std::max (stack_pointer_bits.value_or (0),
                                     s.sized_mode (x->mode).bits);
    if (!s.has_code (x, "mem") || x->parts.size () != 1)
      return;
    rtx *address = x->parts[0];
    s.classify (address);
    if (is_fixed (address) && address->number)
      address_bits
          = std::max (address_bits, s.sized_mode (pointer_mode (s)).bits);
    else if (!address->identity && !is_fixed (address))
      address_bits
          = std::max (address_bits, s.sized_mode (s.mode_of (address)).bits);
  }
};

// Whether A and B are the same events in the same order.
term
are_alike (z3::context &z3, const std::vector<event> &a,
           const std::vector<event> &b)
{
  term result = z3.bool_val (a.size () == b.size ());
  for (std::size_t n = 0; n < a.size () && !result.is_false (); ++n)
    {
      const event &x = a[n], &y = b[n];
      if (x.kind != y.kind || x.bytes != y.bytes
          || x.data.size () != y.data.size ())
        return z3.bool_val (false);
      result = both (result, are_same (x.happens (), y.happens ()));
      if (x.bytes == 0)
        result = both (result, are_same (x.is_seen, y.is_seen));
      for (std::size_t i = 0; i < x.data.size (); ++i)
        result = both (result, width_of (x.data[i]) == width_of (y.data[i])
                                   ? are_same (x.data[i], y.data[i])
                                   : term (z3.bool_val (false)));
    }
  return result;
}

class claimant
{
public:
  claimant (scene &where, operations &meanings, const survey &seen)
      : s (where), m_match (where, meanings, side::match, seen.address_bits),
        m_emit (where, meanings, side::replacement, seen.address_bits),
        m_byte (where.z3.bv_const ("some byte", seen.address_bits))
  {
    m_match.stack_pointer_bits = m_emit.stack_pointer_bits
        = seen.stack_pointer_bits;
    m_match.run (s.matched);
    m_emit.run (s.emitted);
  }

  std::vector<fault> faults ()
  {
    m_faults = m_emit.misdeeds;
    compare_registers ();
    add (negated (are_same (m_match.next_pc, m_emit.next_pc)),
         "the two jump to different places");
    const std::vector<event> &before = m_match.memory.all (),
                             &after = m_emit.memory.all ();
    if (!before.empty () && before[0].bytes > 0)
      m_byte = m_byte + before[0].address ();
    if (s.way.is_possible (negated (are_alike (s.z3, before, after))))
      {
        compare_memory ();
        check_alignment ();
        add (negated (are_same (history (m_match), history (m_emit))),
             "the volatile accesses or the uses differ");
      }
    if (moves_stack ())
      check_stack ();
    return m_faults;
  }

private:
  void add (const term &occurs, const std::string &message,
            std::vector<std::pair<std::string, term>> details = {})
  {
    if (!occurs.is_false ())
      m_faults.push_back ({ occurs, message, std::move (details) });
  }

  void compare_register (const term &regno, const std::set<unsigned> &widths)
  {
    const term live = is_live (s, s.matched.size (), regno);
    if (!s.way.is_possible (live))
      return;
    term wanted = m_match.registers.defined_bits (regno);
    const term given = m_emit.registers.defined_bits (regno);
    // The stack pointer has no more bits than an address.
    if (m_match.stack_pointer_bits
        && z3::eq (wanted, s.z3.bv_val (register_writes::all_bits, 12)))
      wanted = chosen (s.way.reduced (are_same (regno, stack_pointer (s))),
                       s.z3.bv_val (*m_match.stack_pointer_bits, 12), wanted);
    if (!z3::eq (wanted, given))
      add (both (live, z3::ult (given, wanted).simplify ()),
           "the replacement leaves a live register undefined, or a part of it",
           { { "that is register", regno } });
    for (const unsigned bits : widths)
      {
        const term count = s.z3.bv_val (bits, 12);
        const term applies = bits == *widths.rbegin ()
                                 ? term (z3::uge (wanted, count).simplify ())
                                 : are_same (wanted, count);
        if (applies.is_false ())
          continue;
        const term a = m_match.registers.read (regno, bits).simplify (),
                   b = m_emit.registers.read (regno, bits).simplify ();
        term agree = are_same (a, b);
        if (bits == 32 && !agree.is_true ())
          agree = chosen (m_match.registers.holds_flags (regno),
                          prove::flags_serve_as (a, b), agree);
        add (both (both (live, applies), negated (agree)),
             "a live register differs afterwards",
             { { "that is register", regno },
               { "the match gives", a },
               { "the replacement gives", b } });
      }
  }

  void compare_registers ()
  {
    std::set<unsigned> seen;
    std::vector<term> written;
    std::set<unsigned> widths{ 8 };
    for (const machine *each : { &m_match, &m_emit })
      for (const register_writes::write &w : each->registers.all ())
        {
          const term regno = w.regno.value_or (
              s.z3.bv_const ("some register", register_number_bits));
          if (seen.insert (regno.id ()).second)
            written.push_back (regno);
          if (w.low)
            widths.insert (width_of (*w.low));
        }
    for (const term &regno : written)
      compare_register (regno, widths);
  }

  bool moves_stack () const
  {
    const std::vector<term> &levels = m_emit.stack_levels;
    return std::any_of (levels.begin (), levels.end (),
                        [&] (const term &t) { return !z3::eq (t, levels[0]); });
  }

  // How far ADDRESS is above the first stack pointer.
  term height (const term &address) const
  {
    const term &start = m_match.stack_levels[0];
    return (prove::resize (address, width_of (start), false) - start)
        .simplify ();
  }

  // Whether m_byte is in the part of the stack that is free at LEVEL.
  term is_below (const term &level) const
  {
    constexpr int reach = 127;
    return height (m_byte) < height (level) && height (m_byte) >= -reach;
  }

  // A back end that speaks of a red zone may keep values beyond the stack
  // pointer, unless the pattern has found that it does not.
  term stack_is_tight () const
  {
    if (!moves_stack () || !s.sources.has_headers ()
        || width_of (m_byte) != width_of (m_match.stack_levels[0]))
      return s.z3.bool_val (false);
    for (const std::string &option : s.options_read)
      if (option.find ("red_zone") != option.npos)
        return s.z3.bv_const (option.c_str (), 64) == 0;
    return s.z3.bool_val (!s.sources.code.speaks_of ("red_zone"));
  }

  template <typename Test>
  term touches (const machine &side, Test counts) const
  {
    term result = s.z3.bool_val (false);
    for (const event &each : side.memory.all ())
      if (each.bytes > 0 && counts (each))
        result = either (result, both (each.happens (), each.covers (m_byte)));
    return result;
  }

  void compare_memory ()
  {
    const auto stores = [] (const event &e) { return e.is_store (); };
    const auto any = [] (const event &) { return true; };
    const term tight = stack_is_tight (), never = s.z3.bool_val (false);
    const term was_free
        = tight.is_false () ? never
                            : both (tight, is_below (m_match.stack_levels[0]));
    const term is_popped = moves_stack ()
                               ? both (is_below (m_match.stack_levels.back ()),
                                       height (m_byte) >= 0)
                               : never;
    const term is_stored = touches (m_match, stores);
    const std::pair<std::string, term> place{ "at address", m_byte };
    add (both (touches (m_emit, stores),
               negated (either (is_stored,
                                either (was_free, both (tight, is_popped))))),
         "the replacement stores where the match does not", { place });
    add (both (touches (m_emit, std::not_fn (stores)),
               negated (either (touches (m_match, any),
                                either (was_free, is_popped)))),
         "the replacement loads from where the match does not", { place });
    if (is_stored.is_false ())
      return;
    const term a = m_match.memory.byte_at (m_byte),
               b = m_emit.memory.byte_at (m_byte);
    add (both (is_stored, negated (are_same (a, b))),
         "a byte of memory differs afterwards",
         { place, { "the match gives", a }, { "the replacement gives", b } });
  }

  // Where the target needs it, the match's accesses are aligned.
  void check_alignment ()
  {
    const auto is_aligned = [&] (const event &access) {
      term result = s.z3.bool_val (true);
      for (unsigned bytes = 2; access.bytes > 0 && access.bytes % bytes == 0;
           bytes *= 2)
        result = both (
            result, either (truth_about (s, "BIGGEST_ALIGNMENT < "
                                                + std::to_string (8 * bytes)),
                            (access.address () & int (bytes - 1)) == 0));
      return result;
    };
    const std::vector<event> &old = m_match.memory.all ();
    term occurs = s.z3.bool_val (false);
    for (const event &each : m_emit.memory.all ())
      if (std::none_of (old.begin (), old.end (), [&] (const event &e) {
            return each.bytes == 0
                   || (e.bytes == each.bytes
                       && (e.happens ().is_true ()
                           || z3::eq (e.happens (), each.happens ()))
                       && z3::eq (e.address (), each.address ()));
          }))
        occurs = either (occurs,
                         both (each.happens (), negated (is_aligned (each))));
    if (occurs.is_false ())
      return;
    for (const event &each : old)
      occurs = both (occurs,
                     either (negated (each.happens ()), is_aligned (each)));
    // The stack is aligned for whatever is pushed.
    for (const term &level : m_match.stack_levels)
      occurs = both (occurs, (level & (int (word_bytes (s)) - 1)) == 0);
    add (both (truth_about (s, "STRICT_ALIGNMENT"), occurs),
         "the replacement makes a misaligned access");
  }

  // Stands for what the outside world sees of SIDE.  An access is volatile if a
  // volatile one of the match goes the same way to the same place.
  term history (const machine &side) const
  {
    term result = s.z3.bv_val (0, 16);
    for (const event &each : side.memory.all ())
      {
        term is_seen
            = each.bytes > 0 ? term (s.z3.bool_val (false)) : each.is_seen;
        for (const event &old : m_match.memory.all ())
          if (each.bytes > 0 && old.kind == each.kind && !is_on_stack (old))
            is_seen = either (is_seen, both (s.way.reduced (old.is_seen),
                                             old.overlaps (each)));
        std::vector<term> key = each.data;
        key.push_back (result);
        result = chosen (
            both (each.happens (), is_seen),
            unknown_function (each.kind + " of " + std::to_string (each.bytes),
                              16, key),
            result);
      }
    return result;
  }

  // Whether ACCESS is a push or a pop, which is never volatile.
  bool is_on_stack (const event &access) const
  {
    const std::vector<term> &levels = m_match.stack_levels;
    return !levels.empty ()
           && !z3::eq (levels[access.insn], levels[access.insn + 1])
           && (height (access.address ())
               - height (levels[access.insn + access.is_store ()]))
                  .simplify ()
                  .is_numeral ();
  }

  term uses_free_stack (const machine &side) const
  {
    term result = s.z3.bool_val (false);
    for (const event &each : side.memory.all ())
      if (each.bytes > 0)
        result = either (
            result,
            both (each.happens (), each.covers (m_byte))
                && is_below (side.stack_levels[each.insn + each.is_store ()]));
    return result;
  }

  // An interrupt may overwrite what is beyond the stack pointer.
  void check_stack ()
  {
    if (!s.way.reduced (truth_about (s, "STACK_GROWS_DOWNWARD")).is_true ())
      throw gives_up{ "a stack that may grow upward has no model" };
    add (both (uses_free_stack (m_emit), negated (uses_free_stack (m_match))),
         "the replacement uses memory beyond the stack pointer",
         { { "at address", m_byte } });
    const std::vector<term> &levels = m_emit.stack_levels;
    for (std::size_t n = 1; n + 1 < levels.size (); ++n)
      {
        term occurs = s.z3.bool_val (true);
        for (const term &old : m_match.stack_levels)
          occurs = both (occurs, height (levels[n]) > height (old));
        add (occurs, "for a moment the replacement frees stack that is in use");
      }
  }

  scene &s;
  machine m_match, m_emit;
  term m_byte;
  std::vector<fault> m_faults;
};

} // namespace

std::vector<fault>
faults_of (scene &s, operations &meanings)
{
  return claimant (s, meanings, survey (s)).faults ();
}

} // namespace peepx::audit
