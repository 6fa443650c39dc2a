// The part of the executor that deals with references to memory.

#include "prove/rtl/executor.h"

namespace peepx::prove
{

static unsigned
size_of (const expr &e)
{
  return (model_width (e.type) + 7) / 8;
}

// A reference that the replacement spells anew has none of the old one's
// attributes.
term
executor::is_volatile (const expr &e) const
{
  return m_in_emit && !e.operand ? m_z3.bool_val (false)
                                 : flag (e, "is volatile");
}

term
executor::has_address_space (const expr &e) const
{
  return m_in_emit && !e.operand ? m_z3.bool_val (false)
                                 : flag (e, "has an address space");
}

term
executor::steps (const expr &e, unsigned r) const
{
  if (e.kind == op::mem)
    return is_auto_increment (e.args[0].kind) ? mentions (e.args[0].args[0], r)
                                              : term (m_z3.bool_val (false));
  return both (steps_any (e),
               both (mentions (e, r), register_flag (e, "steps", r)));
}

term
executor::steps_any (const expr &e) const
{
  return e.kind == op::mem ? m_z3.bool_val (is_auto_increment (e.args[0].kind))
                           : flag (e, "steps");
}

void
executor::note_step (unsigned r, const term &when)
{
  m_malformed = either (m_malformed, both (when, m_insn.stepped[r]));
  m_insn.stepped[r] = either (m_insn.stepped[r], when);
}

term
executor::stepped_address (const expr &address, unsigned bytes)
{
  if (form_of (address.args[0]) != operand_form::reg)
    throw cannot_model{ "stepping '" + text (address.args[0])
                        + "', which may be no register," };
  std::vector<unsigned> named = m_insn.named;
  term before = value (address.args[0]);
  bool rises = address.kind == op::pre_inc || address.kind == op::post_inc;
  term step = m_z3.bv_val (bytes, width_of (before));
  if (bytes == 1 && placed (address.args[0]).is_stack_pointer
      && m_layout.facts.holds (fact::push_rounding))
    step = m_z3.bv_const ("a rounded push", width_of (before));
  term after = address.args.size () == 2 ? value (address.args[1])
               : rises                   ? term (before + step)
                                         : term (before - step);
  register_range pointer = range_of (address.args[0]);
  for (unsigned r = pointer.first; r < pointer.end (); ++r)
    {
      m_insn.named[r] = named[r];
      m_insn.use.sets[r] = m_z3.bool_val (true);
    }
  for (unsigned r = 0; r < m_registers.size (); ++r)
    note_step (r, m_sharing.contains (pointer, r));
  m_insn.writes.push_back ([=] { m_registers.write (pointer.first, after); });
  bool is_early = address.kind == op::pre_inc || address.kind == op::pre_dec
                  || address.kind == op::pre_modify;
  return is_early ? after : before;
}

term
executor::address_of (const expr &e)
{
  if (e.kind == op::mem)
    {
      const expr &spelt = e.args[0];
      term address = is_auto_increment (spelt.kind)
                         ? stepped_address (spelt, size_of (e))
                         : value (spelt);
      address = resize (address, m_layout.address_bits, false);
      return z3::ite (
          has_address_space (e),
          unknown_function ("far", m_layout.address_bits, { address }),
          address);
    }
  for (unsigned r = 0; r < m_registers.size (); ++r)
    if (term when = steps (e, r); !when.is_false ())
      {
        note_step (r, when);
        term before = m_registers.contents (r);
        term after = unknown_function ("stepped", width_of (before),
                                       { identity (e), before });
        m_insn.writes.insert (m_insn.writes.begin (), [=] {
          m_registers.modify (r,
                              z3::ite (when, after, m_registers.contents (r)));
        });
      }
  return formula (e, m_layout.address_bits);
}

std::optional<term>
executor::stack_pointer () const
{
  if (m_stack_levels.empty ())
    return std::nullopt;
  return resize (m_stack_levels.back (), m_layout.address_bits, false);
}

term
executor::needs_alignment () const
{
  return m_z3.bool_val (m_layout.facts.holds (fact::strict_alignment));
}

// The address of E, which an instruction is about to access.
term
executor::refer_to (const expr &e)
{
  const bool pushes = e.kind == op::mem && is_auto_increment (e.args[0].kind)
                      && form_of (e.args[0].args[0]) == operand_form::reg
                      && placed (e.args[0].args[0]).is_stack_pointer;
  m_references.push_back ({ &e, access_of (e),
                            pushes ? std::nullopt : stack_pointer (),
                            is_worked_out (), m_barriers.size () });
  return m_references.back ().access.address;
}

memory_access
executor::access_of (const expr &e)
{
  return { address_of (e), size_of (e), std::nullopt };
}

term
executor::load (const expr &e)
{
  return resize (m_memory.load (refer_to (e), size_of (e),
                                both (is_worked_out (), is_volatile (e))),
                 model_width (e.type), false);
}

// Where a narrow load fills its register, GCC may rely on that.
term
executor::as_loaded (const term &value) const
{
  const unsigned bits = width_of (value);
  const fact which = bits == 8    ? fact::load_extend_qi
                     : bits == 16 ? fact::load_extend_hi
                                  : fact::load_extend_si;
  if (bits >= m_layout.word_bits || m_layout.facts.is (which, "none"))
    return value;
  return resize (value, m_layout.word_bits, m_layout.facts.is (which, "sign"));
}

} // namespace peepx::prove
