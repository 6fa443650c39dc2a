// The lines are those of plugin/rules/probe/survey.cc.

#include "mine/survey.h"

#include <algorithm>
#include <charconv>

namespace peepx::mine
{
namespace
{

// The numbers from TEXT up to the next tab, which it moves past.
std::vector<word>
read_field (std::string_view &text)
{
  std::vector<word> numbers;
  const char *next = text.data ();
  const char *const end = next + std::min (text.find ('\t'), text.size ());
  for (word value = 0; next < end; next++)
    {
      const bool is_negative = *next == '-';
      next = std::from_chars (next + is_negative, end, value).ptr;
      numbers.push_back (is_negative ? -value : value);
    }
  text.remove_prefix (
      std::min<std::size_t> (end + 1 - text.data (), text.size ()));
  return numbers;
}

std::optional<shape>
read_shape (const std::string &text)
{
  std::optional<sequence> insns = read_sequence (text.substr (1));
  if (!insns || insns->empty ())
    return std::nullopt;
  const auto split = insns->begin () + (text[0] == 'p');
  return shape{ { insns->begin (), split },
                { split, insns->end () },
                footprint (*insns),
                0,
                false,
                {} };
}

} // namespace

bool
survey::add_line (const std::string &line)
{
  constexpr std::size_t per_register = 5;
  const std::size_t tab = line.find ('\t');
  if (tab == 0 || tab == std::string::npos)
    return false;
  const auto [entry, is_new] = m_shapes.try_emplace (line.substr (0, tab));
  std::optional<shape> &known = entry->second;
  if (is_new)
    known = read_shape (entry->first);
  if (!known)
    return true;

  std::string_view rest = std::string_view (line).substr (tab + 1);
  const std::vector<word> state = read_field (rest), facts = read_field (rest),
                          constants = read_field (rest),
                          sites = read_field (rest);
  if (state.size () != 3
      || facts.size () != per_register * known->touched.registers
      || constants.size () != known->touched.constant_bits.size ()
      || sites.size () != known->insns.size () + 1)
    return false;
  known->word_bits = state[0];
  known->needs_alignment = state[2];
  occurrence &here = known->occurrences.emplace_back ();
  here.flags_are_live = state[1];
  for (std::size_t i = 0; i < facts.size (); i += per_register)
    {
      here.bound.registers[here.facts.size ()] = facts[i];
      here.facts.push_back ({ unsigned (facts[i + 1]), facts[i + 2],
                              facts[i + 3], unsigned (facts[i + 4]) });
    }
  std::copy (constants.begin (), constants.end (), here.bound.constants);
  for (std::size_t i = 1; i < sites.size (); i++)
    here.sites.push_back (m_units << 48 | sites[0] << 24 | sites[i]);
  return true;
}

bool
survey::add_unit (std::istream &lines)
{
  m_units++;
  for (std::string line; std::getline (lines, line);)
    if (!add_line (line))
      return false;
  return true;
}

std::vector<const shape *>
survey::shapes () const
{
  std::vector<const shape *> all;
  for (const auto &[text, known] : m_shapes)
    if (known)
      all.push_back (&*known);
  std::stable_sort (all.begin (), all.end (),
                    [] (const shape *a, const shape *b) {
                      return a->occurrences.size () > b->occurrences.size ();
                    });
  return all;
}

void
survey::claim (const occurrence &here)
{
  m_claimed.insert (here.sites.begin (), here.sites.end ());
}

bool
survey::is_free (const occurrence &here) const
{
  return std::none_of (here.sites.begin (), here.sites.end (),
                       [&] (word site) { return m_claimed.count (site); });
}

} // namespace peepx::mine
