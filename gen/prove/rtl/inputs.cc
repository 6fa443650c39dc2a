#include "prove/rtl/inputs.h"

#include <set>

namespace peepx::prove
{

namespace
{

class describer
{
public:
  describer (z3::context &z3, const instance &rule, const layout &where,
             window &start, claim &result)
      : m_z3 (z3), m_rule (rule), m_layout (where), m_window (start),
        m_claim (result)
  {
  }

  void run ()
  {
    describe_registers ();
    std::set<std::string> seen;
    for_each_insn_node (m_rule.match, [&] (const expr &e) {
      if (e.kind != op::operand && e.kind != op::mem)
        return;
      const operand_form form = m_window.form_of (e);
      if (form == operand_form::reg)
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
    for (std::string &line : m_layout.facts.description ())
      m_claim.givens.push_back ({ std::move (line), {}, {} });
  }

private:
  void describe_registers ()
  {
    const std::vector<placed_register> &all = m_layout.registers;
    const sharing shared (m_z3, m_layout);
    for (auto a = all.begin (); a != all.end (); ++a)
      {
        if (!m_layout.is_flags[a->range.first])
          m_claim.givens.push_back (
              { a->name + " =",
                m_window.registers ().read (a->range.first, a->bits),
                {} });
        for (auto b = all.begin (); b != a; ++b)
          {
            const std::string pair = b->name + " and " + a->name;
            const term same = shared.are_one (a->range.first, b->range.first);
            describe_oddity (pair + " are the same register", same);
            describe_oddity (
                pair + " overlap in part, in registers of "
                    + std::to_string (m_layout.word_bits) + " bits",
                both (opposite (same), shared.overlap (a->range, b->range)));
          }
        if (a->number && a->name != "flags" && a->name != "sp"
            && a->name.back () != ')')
          m_claim.givens.push_back (
              { a->name + " is register " + std::to_string (*a->number),
                {},
                {} });
        if (a->range.count > 1 && m_layout.has_high_word_first ())
          m_claim.givens.push_back (
              { "word 0 of " + a->name
                    + ", in its first register, is its high word",
                {},
                {} });
      }
  }

  void describe_oddity (const std::string &text, const term &when)
  {
    if (when.is_false ())
      return;
    m_claim.givens.push_back ({ text, {}, when });
    if (!when.is_true ())
      m_claim.oddities.push_back (when);
  }

  void describe_memory (const expr &e, const std::string &name)
  {
    memory_access access = m_window.access_of (e);
    term contents
        = memory (m_z3, m_layout)
              .load (access.address, access.bytes, m_z3.bool_val (false));
    m_claim.givens.push_back ({ name + " =", contents, {} });
    m_claim.givens.push_back ({ name + " is at", access.address, {} });
    describe_oddity (name + " is volatile", m_window.is_volatile (e));
    describe_oddity (name + " is in another address space",
                     m_window.has_address_space (e));
    if (e.kind == op::operand)
      describe_oddity (name + " has an auto-increment", m_window.steps_any (e));
  }

  z3::context &m_z3;
  const instance &m_rule;
  const layout &m_layout;
  window &m_window;
  claim &m_claim;
};

} // namespace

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

void
describe_inputs (z3::context &z3, const instance &rule, const layout &where,
                 window &start, claim &result)
{
  describer (z3, rule, where, start, result).run ();
}

} // namespace peepx::prove
