// The claim of an RTL rule: the replacement leaves the same values as the match
// in every live register and in memory, goes on at the same place, and does
// nothing else that could be seen.

#include "prove/flags.h"
#include "prove/rtl/inputs.h"

#include <algorithm>

namespace peepx::prove
{

namespace
{

std::vector<detail>
results (const term &before, const term &after)
{
  return { { "match gives", before, {} }, { "emit gives", after, {} } };
}

// Builds the claim for one layout.
class claimant
{
public:
  claimant (z3::context &z3, const instance &rule, const layout &where)
      : m_z3 (z3), m_rule (rule), m_layout (where), m_match (z3, rule, where),
        m_emit (z3, rule, where), m_window (z3, rule, where, m_match), m_claim{
          z3.bool_val (true), {}, {}, {}
        }
  {
  }

  // Nothing, if the rule plainly does not apply in this layout.
  std::optional<claim> build ()
  {
    m_match.run_match ();
    if (m_match.is_malformed ().is_true ())
      return std::nullopt;
    term applies
        = both (m_window.conditions (), m_window.scratches_are_free ());
    if (applies.is_false ())
      return std::nullopt;
    m_emit.run_emit ();
    if (m_match.is_abandoned () || m_emit.is_abandoned ())
      return std::nullopt;

    add_fault (
        m_emit.is_malformed (),
        "an emitted instruction sets a register twice, stores twice to one "
        "byte, or steps a register that it also uses");
    compare_at_barriers ();
    for (unsigned r = 0; r < m_match.registers ().size (); ++r)
      compare_register (r, m_match.registers (), m_emit.registers (),
                        m_window.is_live (r, m_rule.match.size ()),
                        m_window.wanted_bits (r), "afterwards");
    compare_memory ();
    check_stack_levels ();
    if (!z3::eq (m_match.next_pc (), m_emit.next_pc ()))
      add_fault (m_match.next_pc () != m_emit.next_pc (),
                 "match and emit jump to different places");
    check_risks ();
    add_fault (both (m_emit.traps (), !m_match.traps ()),
               "emit may trap in a division");
    m_window.check_assertions (m_claim.faults);
    describe_inputs (m_z3, m_rule, m_layout, m_window, m_claim);
    m_claim.unknown_operation = m_match.first_unknown ().empty ()
                                    ? m_emit.first_unknown ()
                                    : m_match.first_unknown ();

    m_claim.applies = both (
        applies && !m_match.is_malformed (),
        both (m_window.facts (), both (m_match.facts (), m_emit.facts ())));
    return std::move (m_claim);
  }

private:
  void add_fault (const term &occurs, const std::string &message,
                  std::vector<detail> details = {})
  {
    if (!occurs.is_false ())
      m_claim.faults.push_back ({ occurs, message, std::move (details) });
  }

  // Only the bits WANTED of R matter, and only if it IS_LIVE.
  void compare_register (unsigned r, const register_file &before,
                         const register_file &after, const term &is_live,
                         term wanted, const std::string &when)
  {
    const term &needed = before.defined_bits (r),
               &kept = after.defined_bits (r);
    term a = before.contents (r), b = after.contents (r);
    // A register that is set under another name is compared under that.
    if ((!before.is_set (r) && !after.is_set (r))
        || (z3::eq (a, b) && z3::eq (needed, kept)))
      return;
    const auto low_bits = [&] (const term &count) {
      return ~z3::shl (m_z3.bv_val (-1, width_of (a)),
                       resize (count, width_of (a), false));
    };
    const std::string name = register_name (m_layout, r);
    const std::string loss
        = !kept.is_numeral () ? "emit leaves bits of " + name + " undefined"
          : kept.get_numeral_uint () == 0
              ? "emit clobbers " + name + ", which is live"
              : "emit leaves " + name + " undefined above its low "
                    + std::to_string (kept.get_numeral_uint ()) + " bits";
    if (const term lost = (low_bits (needed) & ~low_bits (kept)).simplify ();
        !z3::eq (lost, m_z3.bv_val (0, width_of (a))))
      add_fault (both (is_live, (wanted & lost) != 0), loss);

    if (!needed.is_numeral ())
      wanted = wanted & low_bits (needed);
    else if (needed.get_numeral_uint () == 0)
      return;
    else
      for (term *each : { &a, &b, &wanted })
        *each = resize (*each, needed.get_numeral_uint (), false);
    const term differs = both (is_live, (a & wanted) != (b & wanted));
    const std::string message = name + ", which is live, differs " + when;
    if (m_layout.is_flags[r])
      add_fault (both (differs, !flags_serve_as (a, b)), message);
    else
      add_fault (differs, message, results (a, b));
  }

  // A volatile instruction may look at memory, and at the registers that live
  // on past it.  That both sides have the same ones is a part of the history.
  void compare_at_barriers ()
  {
    const std::vector<barrier> &olds = m_match.barriers (),
                               &news = m_emit.barriers ();
    for (std::size_t n = 0; n < std::min (olds.size (), news.size ()); ++n)
      {
        const barrier &old = olds[n];
        for (unsigned r = 0; r < old.registers.size (); ++r)
          compare_register (r, old.registers, news[n].registers,
                            both (opposite (m_match.uses ()[old.step].kills[r]),
                                  m_window.is_live (r, old.step + 1)),
                            m_z3.bv_val (-1, m_layout.widths[r]),
                            "at a volatile instruction");
        compare_byte (old.memory, news[n].memory, "at a volatile instruction");
        add_fault (both (news[n].traps, !old.traps),
                   "emit may trap in a division before a volatile instruction");
      }
  }

  // An operation that may trap has to be one that the match does too.
  void check_risks ()
  {
    for (const auto &[now, happens] : m_emit.risks ())
      {
        term is_new = happens;
        for (const auto &[old, happened] : m_match.risks ())
          if (z3::eq (old.decl (), now.decl ()))
            {
              term differs = opposite (happened);
              for (unsigned i = 0; i < old.num_args (); ++i)
                if (!z3::eq (old.arg (i), now.arg (i)))
                  differs = either (differs, old.arg (i) != now.arg (i));
              is_new = both (is_new, differs);
            }
        add_fault (is_new, "emit has an operation that the match has not, and "
                           "which may trap or raise an exception");
      }
  }

  // How far ADDRESS lies from START, towards the part of the stack in use.
  term depth_freed (const term &address, const term &start) const
  {
    return m_layout.facts.holds (fact::stack_grows_downward) ? address - start
                                                             : start - address;
  }

  // Whether the replacement loads from (or, with STORES, stores to) BYTE and
  // the match does not, or only after a volatile instruction that may be a
  // guard.
  term is_new_access (const term &byte, bool stores) const
  {
    term result = m_z3.bool_val (false);
    for (std::size_t n = 0; n <= m_emit.barriers ().size (); ++n)
      result = either (result, is_new_access (byte, stores, n));
    return result;
  }

  // The same, of the accesses that follow so many BARRIERS.
  term is_new_access (const term &byte, bool stores, std::size_t barriers) const
  {
    term in_match = m_z3.bool_val (false), in_emit = m_z3.bool_val (false);
    const auto allows = [&] (const reference &old) {
      return (old.is_store || !stores) && old.barriers <= barriers;
    };
    for (const reference &each : m_emit.references ())
      {
        bool is_new = each.is_store == stores && each.barriers == barriers;
        for (const reference &old : m_match.references ())
          if (allows (old) && old.happens.is_true ()
              && old.access.bytes >= each.access.bytes
              && z3::eq (old.access.address, each.access.address))
            is_new = false;
        if (is_new)
          in_emit = either (in_emit,
                            both (each.happens, each.access.covers (byte)));
      }
    for (const reference &old : m_match.references ())
      if (allows (old))
        in_match
            = either (in_match, both (old.happens, old.access.covers (byte)));
    return both (in_emit, !in_match);
  }

  // Whether SIDE accesses BYTE where it has freed the stack, or has yet to
  // allocate it.
  term is_beyond_stack (const executor &side, const term &byte) const
  {
    term result = m_z3.bool_val (false);
    const std::optional<term> start = m_window.stack_pointer ();
    if (!start || !moves_stack_pointer ())
      return result;
    for (const reference &each : side.references ())
      if (each.stack_pointer)
        {
          const term place = depth_freed (byte, *start),
                     level = depth_freed (*each.stack_pointer, *start);
          // A stack that grows upward points at its first free byte.
          result = either (
              result, each.access.covers (byte)
                          && (m_layout.facts.holds (fact::stack_grows_downward)
                                  ? place < level
                                  : place <= level));
        }
    return result;
  }

  bool moves_stack_pointer () const
  {
    const unsigned sp = m_layout.stack_pointer ()->range.first;
    const auto sets_it
        = [&] (const register_use &use) { return !use.sets[sp].is_false (); };
    return std::any_of (m_emit.uses ().begin (), m_emit.uses ().end (),
                        sets_it);
  }

  // Between its instructions, emit may free no more stack than the match does
  // at some point.
  void check_stack_levels ()
  {
    const std::vector<term> &levels = m_emit.stack_levels ();
    if (levels.empty () || !moves_stack_pointer ())
      return;
    const term &start = levels.front ();
    for (std::size_t n = 1; n + 1 < levels.size (); ++n)
      {
        term occurs = m_window.is_live (m_layout.stack_pointer ()->range.first,
                                        m_rule.match.size ());
        for (const term &old : m_match.stack_levels ())
          occurs = occurs
                   && depth_freed (levels[n], start) > depth_freed (old, start);
        add_fault (occurs,
                   "for a moment emit frees stack that is in use, which an "
                   "interrupt may overwrite",
                   { { "sp becomes", levels[n], {} } });
      }
  }

  // Where the target needs it, the match's accesses are aligned.
  void check_alignment ()
  {
    const auto is_aligned = [] (const memory_access &access) {
      return access.is_aligned (access.bytes & -access.bytes);
    };
    term is_misaligned = m_z3.bool_val (false);
    for (const reference &each : m_emit.references ())
      if (each.source->kind == op::mem && !each.source->operand)
        is_misaligned = either (is_misaligned, !is_aligned (each.access));
    if (is_misaligned.is_false ())
      return;
    term occurs = both (m_window.needs_alignment (), is_misaligned);
    for (const reference &each : m_match.references ())
      occurs = both (occurs, is_aligned (each.access));
    add_fault (
        occurs,
        "emit makes a misaligned access, where the target may not allow one");
  }

  term some_byte () const
  {
    term byte = m_z3.bv_const ("some byte", m_layout.address_bits);
    // Counting from an address in use lets the base cancel out.
    if (!m_match.memory ().accesses ().empty ())
      byte = byte + m_match.memory ().accesses ().front ().address;
    return byte;
  }

  void compare_byte (const memory &old, const memory &now,
                     const std::string &when)
  {
    const term byte = some_byte (), before = old.byte_at (byte),
               after = now.byte_at (byte);
    if (!z3::eq (before, after))
      add_fault (before != after, "a byte of memory differs " + when,
                 { { "at address", byte, {} },
                   { "match gives", before, {} },
                   { "emit gives", after, {} } });
  }

  void compare_memory ()
  {
    const term byte = some_byte ();
    detail place{ "at address", byte, {} };
    add_fault (is_new_access (byte, true),
               "emit stores where the match does not", { place });
    add_fault (is_new_access (byte, false),
               "emit loads from where the match does not", { place });
    compare_byte (m_match.memory (), m_emit.memory (), "afterwards");
    add_fault (
        both (is_beyond_stack (m_emit, byte), !is_beyond_stack (m_match, byte)),
        "emit uses memory beyond the stack pointer, which an interrupt may "
        "overwrite",
        { place });
    check_alignment ();
    if (!z3::eq (m_match.memory ().history (), m_emit.memory ().history ()))
      add_fault (m_match.memory ().history () != m_emit.memory ().history (),
                 "the volatile accesses or the uses differ");
  }

  z3::context &m_z3;
  const instance &m_rule;
  const layout &m_layout;
  executor m_match, m_emit;
  window m_window;
  claim m_claim;
};

} // namespace

bool
claim_rtl (z3::context &z3, const instance &rule, const target_facts &target,
           arrangements how, const claim_sink &sink)
{
  bool was_together = false;
  for_each_layout (rule, target, how, [&] (const layout &where) {
    was_together |= !where.may_coincide.empty ();
    std::optional<claim> one = claimant (z3, rule, where).build ();
    return !one || sink (*one);
  });
  return was_together;
}

} // namespace peepx::prove
