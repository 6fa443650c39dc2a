#include "prove/rtl/window.h"

#include <utility>

namespace peepx::prove
{

term
window::is_live (unsigned r, std::size_t done) const
{
  if (done >= m_match.uses ().size ())
    return m_sharing.common (r, [&] (unsigned s) {
      return m_z3.bool_const (("live " + std::to_string (s)).c_str ());
    });
  const register_use &next = m_match.uses ()[done];
  return either (next.reads[r],
                 both (opposite (next.kills[r]), is_live (r, done + 1)));
}

term
window::wanted_bits (unsigned r) const
{
  term mask = m_z3.bv_val (-1, m_layout.widths[r]);
  for (const auto &[limited, when, kept] : m_limits)
    if (const term is_it = m_sharing.are_one (limited, r); !is_it.is_false ())
      mask = z3::ite (both (is_it, when), mask & kept, mask);
  return mask;
}

term
window::scratches_are_free () const
{
  term result = m_z3.bool_val (true);
  std::vector<register_range> taken;
  for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
    {
      const operand &scratch = m_rule.operands[i];
      if (scratch.kind != operand_kind::scratch
          || m_layout.forms[i] != operand_form::reg
          || m_layout.find (scratch.name).is_matched)
        continue;
      register_range where = m_layout.find (scratch.name).range;
      for (const register_range &other : taken)
        result = both (result, opposite (m_sharing.overlap (other, where)));
      taken.push_back (where);
      for (unsigned r = where.first; r < where.end (); ++r)
        {
          result = both (result, opposite (is_live (r, scratch.free_from)));
          for (std::size_t n = scratch.free_from;
               n < std::min (scratch.free_to, m_match.uses ().size ()); ++n)
            result = both (result, opposite (m_match.uses ()[n].sets[r]));
        }
    }
  return result;
}

template <typename predicate>
term
window::any_register (const expr &e, predicate holds_of) const
{
  term result = m_z3.bool_val (false);
  for (unsigned r = 0; r < registers ().size (); ++r)
    if (term mentioned = mentions (e, r); !mentioned.is_false ())
      result = either (result, both (mentioned, holds_of (r)));
  return result;
}

term
window::is_dead (const expr &e)
{
  if (form_of (e.args[0]) != operand_form::reg)
    return m_z3.bool_val (false);
  return !any_register (
      e.args[0], [&] (unsigned r) { return is_live (r, e.value.get_ui ()); });
}

term
window::reads_only_low (const expr &e)
{
  term known = unknown_truth (e);
  if (form_of (e.args[0]) != operand_form::reg)
    return known;
  register_range where = range_of (e.args[0]);
  unsigned word = m_layout.widths[where.first], width = word * where.count;
  term count = resize (value (e.args[1]), std::max (width, 128u), false);
  term kept = ~z3::shl (m_z3.bv_val (-1, width_of (count)), count);
  for (unsigned n = 0; n < where.count; ++n)
    m_limits.push_back ({ registers ().words (where, n, 1).first, known,
                          kept.extract (word * n + word - 1, word * n) });
  return known;
}

term
window::are_same (const expr &a, const expr &b)
{
  if (form_of (a) == operand_form::reg && form_of (b) == operand_form::reg)
    return m_sharing.are_one (range_of (a).first, range_of (b).first);
  if (form_of (a) == operand_form::constant
      && form_of (b) == operand_form::constant)
    {
      term first = value (a), second = value (b);
      unsigned width = std::max (width_of (first), width_of (second));
      return resize (first, width, true) == resize (second, width, true);
    }
  if (form_of (a) == operand_form::reg || form_of (b) == operand_form::reg)
    return m_z3.bool_val (false);
  term same = m_z3.bool_const ((text (a) + " is " + text (b)).c_str ());
  if (a.kind != op::operand || b.kind != op::operand
      || form_of (a) != form_of (b))
    {
      bool is_memory = form_of (a) == operand_form::mem
                       && form_of (b) == operand_form::mem;
      return is_memory ? same && access_of (a).address == access_of (b).address
                       : same;
    }
  same = same && identity (a) == identity (b) && steps_any (a) == steps_any (b);
  for (unsigned r = 0; r < registers ().size (); ++r)
    same = same && mentions (a, r) == mentions (b, r)
           && steps (a, r) == steps (b, r);
  return same;
}

std::optional<term>
window::memory_truth (const expr &e)
{
  for (const expr &argument : e.args)
    if (form_of (argument) != operand_form::mem)
      return m_z3.bool_val (false);
  if (e.kind == op::is_volatile)
    return is_volatile (e.args[0]);
  if (e.kind == op::auto_inc)
    return steps_any (e.args[0]);
  if (e.kind == op::address_space)
    return has_address_space (e.args[0]);
  return unknown_truth (e)
         || !are_disjoint (access_of (e.args[0]), access_of (e.args[1]));
}

term
window::is_aligned (const expr &e)
{
  term result = unknown_truth (e);
  for (const reference &each : m_match.references ())
    if (equal (*each.source, e.args[0]))
      result = result && each.access.is_aligned (e.args[1].value.get_ui ());
  return result;
}

std::optional<term>
window::special_truth (const expr &e)
{
  switch (e.kind)
    {
    case op::dead:
      return is_dead (e);
    case op::only_low:
      return reads_only_low (e);
    case op::same:
      return are_same (e.args[0], e.args[1]);
    case op::overlap:
      // Only a register can overlap; the checker guards the other case itself.
      if (form_of (e.args[0]) != operand_form::reg)
        return form_of (e.args[0]) == operand_form::constant
                   ? m_z3.bool_val (false)
                   : unknown_truth (e);
      return any_register (
          e.args[0], [&] (unsigned r) { return mentions (e.args[1], r); });
    case op::aligned:
      return is_aligned (e);
    case op::may_alias:
    case op::is_volatile:
    case op::auto_inc:
    case op::address_space:
      return memory_truth (e);
    default:
      return executor::special_truth (e);
    }
}

void
window::assume_numbering ()
{
  if (!std::exchange (m_is_numbered, true))
    assume (m_sharing.numbering ());
}

std::optional<term>
window::special_value (const expr &e)
{
  if (e.kind != op::regno)
    return executor::special_value (e);
  if (form_of (e.args[0]) != operand_form::reg)
    return unknown (e);
  assume_numbering ();
  return resize (m_sharing.number (range_of (e.args[0]).first),
                 model_width (e.type), false);
}

} // namespace peepx::prove
