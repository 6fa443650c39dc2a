#include "check/effects.h"

#include "check/operators.h"

#include <algorithm>
#include <map>

namespace peepx
{
namespace
{

// Runs both sequences on symbolic values.
class tracer
{
public:
  explicit tracer (const instance &rule) : m_rule (rule) {}

  rule_effects run ()
  {
    rule_effects result;
    result.match = trace (m_rule.match);
    const std::map<std::size_t, std::size_t> after_match = m_values;
    m_in_match = false;
    result.emit = trace (m_rule.emit);
    for (std::size_t i = 0; i < m_places.size (); ++i)
      {
        result.match.final_values.push_back (value_in (after_match, i));
        result.emit.final_values.push_back (value_in (m_values, i));
      }
    result.places = std::move (m_places);
    return result;
  }

private:
  sequence_effects trace (const std::vector<instruction> &insns)
  {
    m_values.clear ();
    m_accesses.clear ();
    for (m_step = 0; m_step < insns.size (); ++m_step)
      {
        for (const expr &part : insns[m_step].parts)
          evaluate (part);
        for (const auto &[written, value] : m_pending)
          m_values[written] = value;
        m_pending.clear ();
      }
    std::stable_sort (m_accesses.begin (), m_accesses.end (),
                      [] (const access &a, const access &b) {
                        return a.time () < b.time ();
                      });
    return { m_accesses, {} };
  }

  std::size_t number (const std::string &term)
  {
    return m_terms.emplace (term, m_terms.size ()).first->second;
  }

  std::size_t value_in (const std::map<std::size_t, std::size_t> &values,
                        std::size_t place)
  {
    const auto found = values.find (place);
    return found != values.end ()
               ? found->second
               : number ("initial " + std::to_string (place));
  }

  // Null if E is not a register or memory.
  std::optional<std::size_t> place_of (const expr &e)
  {
    place found{ e, e.kind == op::hard_reg, e.kind == op::mem,
                 e.kind == op::hard_reg || m_in_match };
    if (e.kind == op::operand)
      {
        const operand_kind kind = m_rule.operands[e.operand.value_or (0)].kind;
        found.may_be_register = kind == operand_kind::reg
                                || kind == operand_kind::any
                                || kind == operand_kind::scratch;
        found.may_be_memory
            = kind == operand_kind::mem || kind == operand_kind::any;
      }
    if (!found.may_be_register && !found.may_be_memory)
      return std::nullopt;
    for (std::size_t i = 0; i < m_places.size (); ++i)
      if (expr &known = m_places[i].name;
          e.kind == op::hard_reg ? known.kind == e.kind && known.text == e.text
                                 : equal (known, e))
        {
          if (e.type.bits > known.type.bits)
            known.type = e.type;
          return i;
        }
    m_places.push_back (std::move (found));
    return m_places.size () - 1;
  }

  void store (const expr &destination, std::size_t value, access_kind kind)
  {
    if (const std::optional<std::size_t> target = place_of (destination))
      {
        if (destination.kind == op::mem)
          evaluate (destination.args[0]);
        m_accesses.push_back ({ *target, m_step, kind });
        m_pending.emplace_back (*target, value);
        return;
      }
    if (destination.args.empty ())
      return;
    // A part of a register or of memory.
    std::string term
        = "insert " + destination.type.name + " " + std::to_string (value);
    const bool keeps_rest = destination.kind != op::lowpart;
    if (keeps_rest)
      term += " " + std::to_string (evaluate (destination));
    store (destination.args[0], number (term),
           kind == access_kind::write ? access_kind::partial_write : kind);
  }

  std::size_t evaluate (const expr &e)
  {
    if (e.kind == op::set)
      {
        store (e.args[0], evaluate (e.args[1]), access_kind::write);
        return 0;
      }
    if (e.kind == op::clobber)
      {
        store (e.args[0],
               number ("clobber " + std::to_string (m_terms.size ())),
               access_kind::clobber);
        return 0;
      }
    std::string term = std::to_string (static_cast<int> (e.kind)) + " "
                       + e.type.name + " " + e.value.get_str () + " " + e.text;
    if (e.kind == op::operand || e.kind == op::chosen)
      term += std::to_string (e.operand.value_or (e.chooser.value_or (0)));
    for (const expr &arg : e.args)
      if (!e.is_constant || arg.is_constant)
        term += " " + std::to_string (evaluate (arg));
    if (is_auto_increment (e.kind))
      store (e.args[0], number (term), access_kind::increment);
    if (e.kind == op::other && e.text == "cond_exec"
        && e.args[1].kind == op::set)
      evaluate (e.args[1].args[0]);

    const std::optional<std::size_t> source = place_of (e);
    if (!source)
      return number (term);
    m_accesses.push_back ({ *source, m_step, access_kind::read });
    if (e.kind == op::mem && !m_values.count (*source))
      return number (term);
    return value_in (m_values, *source);
  }

  const instance &m_rule;
  std::vector<place> m_places;
  std::map<std::string, std::size_t> m_terms;
  std::map<std::size_t, std::size_t> m_values;
  std::vector<std::pair<std::size_t, std::size_t>> m_pending;
  std::vector<access> m_accesses;
  std::size_t m_step = 0;
  bool m_in_match = true;
};

} // namespace

const access *
sequence_effects::last_write (std::size_t place) const
{
  for (auto each = accesses.rbegin (); each != accesses.rend (); ++each)
    if (each->place == place && each->writes ())
      return &*each;
  return nullptr;
}

rule_effects
effects_of (const instance &rule)
{
  return tracer (rule).run ();
}

} // namespace peepx
