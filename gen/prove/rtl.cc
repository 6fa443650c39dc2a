// The claim of an RTL rule: the replacement leaves the same values as the match
// in every live register and in memory, goes on at the same place, and does
// nothing else that could be seen.

#include "prove/window.h"

#include <algorithm>
#include <set>

namespace peepx::prove
{

namespace
{

// A name for register R in a counterexample.
std::string
register_name (const layout &where, unsigned r)
{
  for (const placed_register &named : where.registers)
    if (named.range.contains (r))
      return named.range.count == 1
                 ? named.name
                 : "word " + std::to_string (r - named.range.first) + " of "
                       + named.name;
  for (const placed_register &named : where.registers)
    if (r < where.groups.size () && r > named.range.first
        && where.groups[r] == where.groups[named.range.first])
      return "a register after " + named.name;
  return "another register";
}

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
          z3.bool_val (true), {}, {}, z3.bool_val (true)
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

    add_fault (m_emit.is_malformed (), "an emitted instruction sets a register "
                                       "twice, or steps one that it also uses");
    compare_registers ();
    compare_memory ();
    check_stack_levels ();
    if (!z3::eq (m_match.next_pc (), m_emit.next_pc ()))
      add_fault (resize (m_match.next_pc (), 64, false)
                     != resize (m_emit.next_pc (), 64, false),
                 "match and emit jump to different places");
    add_fault (both (m_emit.traps (), !m_match.traps ()),
               "emit may trap in a division");
    m_window.check_assertions (m_claim.faults);
    describe_inputs ();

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

  void compare_registers ()
  {
    const register_file &before = m_match.registers (),
                        &after = m_emit.registers ();
    for (unsigned r = 0; r < before.size (); ++r)
      {
        unsigned bits = before.defined_bits (r);
        if (bits == 0
            || (z3::eq (before.contents (r), after.contents (r))
                && after.defined_bits (r) >= bits))
          continue;
        term a = resize (before.contents (r), bits, false),
             b = resize (after.contents (r), bits, false);
        term wanted = resize (m_window.wanted_bits (r), bits, false);
        term is_live = m_window.is_live (r, m_rule.match.size ());
        std::string name = register_name (m_layout, r);
        if (unsigned kept = after.defined_bits (r); kept < bits)
          add_fault (is_live && wanted.extract (bits - 1, kept) != 0,
                     kept == 0
                         ? "emit clobbers " + name + ", which is live"
                         : "emit leaves " + name + " undefined above its low "
                               + std::to_string (kept) + " bits");
        add_fault (is_live && (a & wanted) != (b & wanted),
                   name + ", which is live, differs afterwards",
                   m_layout.is_flags[r] ? std::vector<detail> ()
                                        : results (a, b));
      }
  }

  // Whether the replacement loads from (or, with STORES, stores to) BYTE and
  // the match does not.
  term is_new_access (const term &byte, bool stores) const
  {
    term in_match = m_z3.bool_val (false), in_emit = m_z3.bool_val (false);
    for (const memory_access &access : m_emit.memory ().accesses ())
      {
        bool is_new = access.stored.has_value () == stores;
        for (const memory_access &old : m_match.memory ().accesses ())
          if ((old.stored || !stores) && old.bytes >= access.bytes
              && z3::eq (old.address, access.address))
            is_new = false;
        if (is_new)
          in_emit = either (in_emit, access.covers (byte));
      }
    for (const memory_access &old : m_match.memory ().accesses ())
      if (old.stored || !stores)
        in_match = either (in_match, old.covers (byte));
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
        result = either (result,
                         each.access.covers (byte)
                             && byte - *start < *each.stack_pointer - *start);
    return result;
  }

  bool moves_stack_pointer () const
  {
    const unsigned sp = m_layout.find ("sp").range.first;
    const auto sets_it = [&] (const register_use &use) { return use.sets[sp]; };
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
        term occurs = m_window.is_live (m_layout.find ("sp").range.first,
                                        m_rule.match.size ());
        for (const term &old : m_match.stack_levels ())
          occurs = occurs && levels[n] - start > old - start;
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
    term occurs = both (m_window.needs_alignment (), is_misaligned);
    for (const reference &each : m_match.references ())
      occurs = both (occurs, is_aligned (each.access));
    add_fault (
        occurs,
        "emit makes a misaligned access, where the target may not allow one");
  }

  void compare_memory ()
  {
    term byte = m_z3.bv_const ("some byte", m_layout.address_bits);
    // Counting from an address in use lets the base cancel out.
    if (!m_match.memory ().accesses ().empty ())
      byte = byte + m_match.memory ().accesses ().front ().address;
    detail place{ "at address", byte, {} };
    add_fault (is_new_access (byte, true),
               "emit stores where the match does not", { place });
    add_fault (is_new_access (byte, false),
               "emit loads from where the match does not", { place });
    term before = m_match.memory ().byte_at (byte),
         after = m_emit.memory ().byte_at (byte);
    if (!z3::eq (before, after))
      add_fault (before != after, "a byte of memory differs afterwards",
                 { place,
                   { "match gives", before, {} },
                   { "emit gives", after, {} } });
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

  void describe_registers ()
  {
    const std::vector<placed_register> &all = m_layout.registers;
    for (auto a = all.begin (); a != all.end (); ++a)
      {
        if (!m_layout.is_flags[a->range.first])
          m_claim.givens.push_back (
              { a->name + " =",
                m_window.registers ().read (a->range.first, a->bits),
                {} });
        for (auto b = all.begin (); b != a; ++b)
          if (a->range.overlaps (b->range))
            m_claim.givens.push_back (
                { b->name + " and " + a->name
                      + (a->range.first == b->range.first
                             ? " are the same register"
                             : " overlap in part, in registers of "
                                   + std::to_string (m_layout.word_bits)
                                   + " bits"),
                  {},
                  {} });
      }
  }

  void describe_oddity (const std::string &text, const term &when)
  {
    if (when.is_false ())
      return;
    m_claim.givens.push_back ({ text, {}, when });
    m_claim.ordinary = m_claim.ordinary && !when;
  }

  void describe_memory (const expr &e, const std::string &name)
  {
    memory_access access = m_window.access_of (e);
    term contents
        = memory (m_z3, m_layout.is_big_endian)
              .load (access.address, access.bytes, m_z3.bool_val (false));
    m_claim.givens.push_back ({ name + " =", contents, {} });
    m_claim.givens.push_back ({ name + " is at", access.address, {} });
    describe_oddity (name + " is volatile", m_window.is_volatile (e));
    describe_oddity (name + " is in another address space",
                     m_window.has_address_space (e));
    if (e.kind == op::operand)
      describe_oddity (name + " has an auto-increment", m_window.steps_any (e));
  }

  void describe_inputs ()
  {
    describe_registers ();
    if (m_layout.is_big_endian)
      m_claim.givens.push_back ({ "memory is big-endian", {}, {} });
    std::set<std::string> seen;
    for_each_insn_node (m_rule.match, [&] (const expr &e) {
      operand_form form = m_window.form_of (e);
      if ((e.kind != op::operand && e.kind != op::mem)
          || form == operand_form::reg)
        return;
      std::string name = m_window.text (e);
      if (!seen.insert (name).second)
        return;
      if (form == operand_form::mem)
        describe_memory (e, name);
      else if (m_rule.operands[*e.operand].kind != operand_kind::label)
        m_claim.givens.push_back ({ name + " =", m_window.value (e), {} });
      for (unsigned r = 0; e.kind == op::operand && r < m_layout.groups.size ();
           ++r)
        describe_oddity ((form == operand_form::mem ? "the address of " : "")
                             + name + " mentions "
                             + register_name (m_layout, r),
                         m_window.mentions (e, r));
    });
  }

  z3::context &m_z3;
  const instance &m_rule;
  const layout &m_layout;
  executor m_match, m_emit;
  window m_window;
  claim m_claim;
};

} // namespace

void
claim_rtl (z3::context &z3, const instance &rule, const target_facts &target,
           const claim_sink &sink)
{
  for_each_layout (rule, target, [&] (const layout &where) {
    std::optional<claim> one = claimant (z3, rule, where).build ();
    return !one || sink (*one);
  });
}

} // namespace peepx::prove
