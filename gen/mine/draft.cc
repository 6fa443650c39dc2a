#include "mine/draft.h"

#include "check/check.h"
#include "mine/rule_text.h"
#include "prove/prove.h"

#include <algorithm>
#include <sstream>

namespace peepx::mine
{

draft::draft (const shape &window, const occurrence &example,
              const candidate &found,
              const std::vector<const occurrence *> &peers)
    : m_window (window), m_example (example), m_insns (found.insns),
      m_widths (footprint (found.insns).constant_bits)
{
  std::vector<std::vector<formula>> choices (m_widths.size ());
  for (std::size_t i = 0; i < m_widths.size (); i++)
    {
      for (formula &each : formulas_for (window, example, m_widths[i]))
        if (as_signed (each.value (example), m_widths[i]) == found.constants[i])
          choices[i].push_back (std::move (each));
      m_constants.push_back (choices[i].at (0));
    }
  const auto score = [&] {
    return std::count_if (
        peers.begin (), peers.end (),
        [&] (const occurrence *p) { return applies_to (*p); });
  };
  for (std::size_t i = 0; i < choices.size (); i++)
    if (choices[i].size () > 1)
      {
        std::vector<long> scores;
        for (const formula &each : choices[i])
          {
            m_constants[i] = each;
            scores.push_back (score ());
          }
        m_constants[i]
            = choices[i][std::max_element (scores.begin (), scores.end ())
                         - scores.begin ()];
      }
}

candidate
draft::at (const occurrence &place) const
{
  candidate made = { m_insns, {} };
  for (std::size_t i = 0; i < m_constants.size (); i++)
    made.constants.push_back (
        as_signed (m_constants[i].value (place), m_widths[i]));
  return made;
}

bool
draft::applies_to (const occurrence &place) const
{
  for (const auto *list : { &m_conditions, &m_limits })
    for (const condition &each : *list)
      if (!each.holds (place))
        return false;
  step replacement = { &m_insns, on_own_registers ({}) };
  for (std::size_t i = 0; i < m_constants.size (); i++)
    replacement.bound.constants[i] = m_constants[i].value (place);
  return trial (m_window, place).passes ({ replacement });
}

unsigned
draft::written () const
{
  return footprint (m_window.insns).writes | footprint (m_insns).writes;
}

bool
draft::is_proved (const std::string &back_end) const
{
  std::ostringstream unread;
  diagnostics faults (unread);
  const source_file source ("draft",
                            file_heading (back_end) + text ("draft", back_end));
  const std::optional<rule_file> rules = read_rules (source, faults);
  return rules && prove_rules (*rules, faults, false).proved == 1;
}

// Most conditions are not needed, so they are dropped by halves.
void
draft::drop_conditions (std::size_t from, std::size_t count,
                        const std::string &back_end)
{
  if (count == 0)
    return;
  const std::vector<condition> before = m_conditions;
  m_conditions.erase (m_conditions.begin () + from,
                      m_conditions.begin () + from + count);
  if (is_proved (back_end))
    return;
  m_conditions = before;
  if (count == 1)
    return;
  const std::size_t rest = count - count / 2,
                    after = before.size () - from - count;
  drop_conditions (from, count / 2, back_end);
  drop_conditions (m_conditions.size () - after - rest, rest, back_end);
}

bool
draft::generalize (const std::string &back_end)
{
  m_conditions = conditions_of (m_window, m_example, written ());
  if (!is_proved (back_end))
    return false;
  drop_conditions (0, m_conditions.size (), back_end);
  return true;
}

// Short encodings reach registers in banks of eight, and constants of so many
// bits.
void
draft::confine (const std::vector<const occurrence *> &winners)
{
  constexpr unsigned bank = 8;
  for (unsigned i = 0; i < m_window.touched.registers; i++)
    {
      std::set<unsigned> banks, all_banks;
      for (const occurrence *place : winners)
        banks.insert (place->bound.registers[i] / bank);
      for (const occurrence &place : m_window.occurrences)
        all_banks.insert (place.bound.registers[i] / bank);
      const unsigned first = bank * *banks.begin (),
                     count = bank * (*banks.rbegin () + 1) - first;
      if (banks.size () < all_banks.size () || banks.size () == 1)
        m_limits.push_back (
            { "regno("
                  + register_name (m_window, i, declared_bits (m_window, i))
                  + (first ? ") - " + std::to_string (first) : ")") + " u< "
                  + std::to_string (count),
              [=] (const occurrence &p) {
                return p.bound.registers[i] - first < count;
              } });
    }
  for (std::size_t i = 0; i < m_constants.size (); i++)
    {
      word reach = 0;
      bool has_sign = false;
      for (const occurrence *place : winners)
        {
          const std::int64_t k = at (*place).constants[i];
          has_sign |= k < 0;
          reach |= k < 0 ? ~k : k;
        }
      const unsigned bits = m_widths[i],
                     used = 64 - __builtin_clzll (reach | 7);
      const formula k = m_constants[i];
      if (used + has_sign >= bits
          || k.text.find_first_not_of ("-0123456789") == std::string::npos)
        continue;
      const word bias = word (has_sign) << used, limit = word (1)
                                                         << (used + has_sign);
      m_limits.push_back (
          { bracketed (k.text) + (bias ? " + " + std::to_string (bias) : "")
                + " u< " + std::to_string (limit),
            [=] (const occurrence &p) {
              return ((k.value (p) + bias) & low_bits (bits)) < limit;
            } });
    }
}

std::string
draft::text (const std::string &name, const std::string &back_end) const
{
  rule_parts parts
      = { name, back_end, &m_window, m_insns, {}, {}, {}, written () };
  for (const formula &each : m_constants)
    parts.constants.push_back (each.text);
  for (const condition &each : m_conditions)
    parts.conditions.push_back (each.text);
  parts.limits.emplace_back ("for_size");
  for (const condition &each : m_limits)
    if (!std::count (parts.conditions.begin (), parts.conditions.end (),
                     each.text))
      parts.limits.push_back (each.text);
  return rule_text (parts);
}

std::string
draft::summary () const
{
  std::string name;
  for (const sequence *insns : { &m_window.premise, &m_window.insns })
    for (const term &insn : *insns)
      {
        const footprint touched ({ insn });
        const term &set = insn.kind == code::parallel ? insn.operands[0] : insn;
        const code source = set.operands.back ().kind;
        name += touched.jumps            ? "branch"
                : touched.stores         ? "store"
                : touched.loads          ? "load"
                : source == code::reg    ? "copy"
                : source <= code::number ? "constant"
                                         : rtl_name (source);
        name += '-';
      }
  std::replace (name.begin (), name.end (), '_', '-');
  return name;
}

} // namespace peepx::mine
