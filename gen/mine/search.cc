#include "mine/search.h"

#include "mine/formulas.h"

#include <algorithm>

namespace peepx::mine
{
namespace
{

constexpr std::size_t most_words = 300, most_fillings = 4000, most_found = 10;
constexpr long most_pairs = 200'000;

bool
is_word (const shape &s)
{
  return s.premise.empty () && s.touched.constant_bits.size () <= 2
         && (s.insns.size () == 1
             || (s.insns.size () == 2 && s.touched.jumps
                 && footprint ({ s.insns[0] }).sets_flags));
}

// Small constants tend to have the short encodings, and registers vary.
std::vector<std::string>
samples_of (const shape &s)
{
  constexpr std::size_t count = 6;
  std::map<word, std::set<std::string>> by_magnitude;
  const std::size_t stride = 1 + s.occurrences.size () / 64;
  for (std::size_t i = 0; i < s.occurrences.size (); i += stride)
    {
      const binding &bound = s.occurrences[i].bound;
      word magnitude = 0;
      for (const std::int64_t k : bound.constants)
        magnitude += k < 0 ? -word (k) : k;
      by_magnitude[magnitude / 32].insert (write_sequence (s.insns, bound));
    }
  const std::set<std::string> &small = by_magnitude.begin ()->second;
  std::vector<std::string> chosen;
  std::size_t i = 0;
  for (const std::string &text : small)
    if (i++ % (1 + small.size () / count) == 0)
      chosen.push_back (text);
  return chosen;
}

// A word of the vocabulary, filled in for one window.
struct filling : step
{
  int size;
  unsigned reads, writes; // Masks of the window's registers.
  const footprint *touched;
};

class searcher
{
public:
  searcher (const shape &window, const occurrence &place, int size)
      : m_window (window), m_place (place), m_size (size), m_own (window.insns),
        m_trial (window, place)
  {
  }

  void add_fillings (const vocabulary_entry &);
  std::vector<candidate> run (bool tries_pairs);

private:
  std::vector<std::int64_t> values_for (const vocabulary_entry &,
                                        unsigned hole);
  void fill_registers (filling, unsigned next,
                       const std::vector<binding> &constants);
  void try_after (const filling &first, unsigned wrong_at_start);
  void keep_if_right (std::vector<const filling *>);

  const shape &m_window;
  const occurrence &m_place;
  const int m_size;
  const footprint m_own;
  const trial m_trial;

  std::map<unsigned, std::vector<std::pair<std::int64_t, bool>>> m_values;
  std::vector<filling> m_fillings;
  std::multimap<std::pair<int, std::size_t>, candidate> m_found;
  long m_pairs = 0;
};

std::vector<std::int64_t>
searcher::values_for (const vocabulary_entry &entry, unsigned hole)
{
  const footprint &touched = entry.form->touched;
  const unsigned bits = touched.constant_bits[hole];
  auto &pool = m_values[bits];
  if (pool.empty ())
    for (const formula &each : formulas_for (m_window, m_place, bits))
      pool.emplace_back (as_signed (each.value (m_place), bits),
                         each.is_linear);
  std::vector<std::int64_t> values;
  for (const auto &[value, is_linear] : pool)
    if (value != 0 && value >= entry.ranges[hole].first
        && value <= entry.ranges[hole].second
        && (is_linear || !(touched.in_addresses >> hole & 1)
            || (value > 0 && value <= 8))
        && !std::count (values.begin (), values.end (), value))
      values.push_back (value);
  return values;
}

// Two variables are two registers: the program has a shape of its own for an
// insn in which they are one.  A register that the window leaves alone may be
// written only if it is dead.
void
searcher::fill_registers (filling made, unsigned next,
                          const std::vector<binding> &constants)
{
  if (next == made.touched->registers)
    {
      for (const binding &each : constants)
        {
          std::copy_n (each.constants, most_constants, made.bound.constants);
          m_fillings.push_back (made);
        }
      return;
    }
  const bool is_read = made.touched->reads >> next & 1,
             is_written = made.touched->writes >> next & 1;
  for (unsigned i = 0; i < m_place.facts.size (); i++)
    if (!((made.reads | made.writes) >> i & 1)
        && (!is_written || m_own.writes >> i & 1
            || (m_place.facts[i].needed_bits == 0 && m_own.reads >> i & 1)))
      {
        filling more = made;
        more.bound.registers[next] = i;
        more.reads |= unsigned (is_read) << i;
        more.writes |= unsigned (is_written) << i;
        fill_registers (more, next + 1, constants);
      }
}

void
searcher::add_fillings (const vocabulary_entry &entry)
{
  const footprint &touched = entry.form->touched;
  if (entry.least_size >= m_size || (touched.loads && !m_own.loads)
      || (touched.stores && !m_own.stores) || (touched.jumps && !m_own.jumps)
      || (m_window.needs_alignment
          && touched.widest_access > m_own.widest_access)
      || (touched.sets_flags && !touched.jumps && !m_own.sets_flags))
    return;
  std::vector<binding> constants (1);
  for (unsigned hole = 0; hole < entry.ranges.size (); hole++)
    {
      std::vector<binding> longer;
      for (const std::int64_t value : values_for (entry, hole))
        for (const binding &each : constants)
          if (longer.size () < most_fillings)
            longer.emplace_back (each).constants[hole] = value;
      constants = std::move (longer);
    }
  fill_registers (
      { { &entry.form->insns, {} }, entry.least_size, 0, 0, &touched }, 0,
      constants);
}

// A premise that neither side needs would only narrow the rule.
void
searcher::keep_if_right (std::vector<const filling *> parts)
{
  std::vector<step> steps;
  for (const filling *part : parts)
    steps.push_back (*part);
  unsigned reads = m_own.reads | m_own.writes;
  for (const filling *part : parts)
    reads |= part->reads;
  if ((m_window.touched.writes & ~reads) || !m_trial.passes (steps))
    return;
  candidate made;
  int size = 0;
  for (const filling *part : parts)
    {
      sequence insns = *part->insns;
      for_each_term (insns, [&] (term &t) {
        if (t.kind == code::reg)
          t.number = part->bound.registers[t.number];
        else if (t.kind == code::constant)
          t.number += made.constants.size ();
      });
      made.insns.insert (made.insns.end (), insns.begin (), insns.end ());
      made.constants.insert (made.constants.end (), part->bound.constants,
                             part->bound.constants
                                 + part->touched->constant_bits.size ());
      size += part->size;
    }
  m_found.emplace (
      std::pair (size, made.insns.size () + made.constants.size ()), made);
}

// The first insn must feed the second, or else do a part of the work itself.
void
searcher::try_after (const filling &first, unsigned wrong_at_start)
{
  machine_state middle = m_trial.start ();
  m_trial.run (first, middle);
  const unsigned wrong = m_trial.wrong_registers (middle);
  if (middle.is_lost || (wrong & (wrong - 1)))
    return;
  const bool does_work = first.touched->stores || (wrong_at_start & ~wrong);
  const bool must_store = m_own.stores && !first.touched->stores;
  for (const filling &second : m_fillings)
    {
      if (first.size + second.size >= m_size || m_pairs > most_pairs)
        return;
      if ((wrong & ~second.writes) || second.touched->jumps != m_own.jumps
          || (must_store && !second.touched->stores)
          || !(does_work || (second.reads & first.writes)))
        continue;
      m_pairs++;
      machine_state end = middle;
      m_trial.run (second, end);
      if (m_trial.agrees (end))
        keep_if_right ({ &first, &second });
    }
}

std::vector<candidate>
searcher::run (bool tries_pairs)
{
  if (!m_own.jumps)
    keep_if_right ({});
  if (!m_found.empty ())
    return { candidate () };
  for (const filling &only : m_fillings)
    if (only.touched->jumps == m_own.jumps)
      {
        machine_state end = m_trial.start ();
        m_trial.run (only, end);
        if (m_trial.agrees (end))
          keep_if_right ({ &only });
      }
  const unsigned wrong = m_trial.wrong_registers (m_trial.start ());
  for (const filling &first : m_fillings)
    if (tries_pairs && !first.touched->jumps && m_pairs <= most_pairs
        && first.size + m_fillings[0].size < m_size
        && m_found.size () < 10 * most_found)
      try_after (first, wrong);

  std::vector<candidate> best;
  const std::string itself = write_sequence (m_window.insns, m_place.bound);
  for (const auto &[rank, each] : m_found)
    if (best.size () < most_found && each.at (m_place) != itself)
      best.push_back (each);
  return best;
}

} // namespace

std::string
candidate::at (const occurrence &place) const
{
  binding bound = place.bound;
  std::copy (constants.begin (), constants.end (), bound.constants);
  return write_sequence (insns, bound);
}

vocabulary
learn_vocabulary (const survey &program, compiler &gcc)
{
  std::vector<std::pair<const shape *, std::vector<std::string>>> forms;
  for (const shape *s : program.shapes ())
    if (is_word (*s) && forms.size () < most_words)
      for (const std::string &text :
           forms.emplace_back (s, samples_of (*s)).second)
        gcc.ask (text);

  vocabulary words;
  for (const auto &[form, samples] : forms)
    {
      std::set<int> sizes;
      for (const std::string &text : samples)
        if (const std::optional<int> size = gcc.size_of (text); size > 0)
          sizes.insert (*size);
      if (sizes.empty ())
        continue;
      vocabulary_entry entry = { form, *sizes.begin (), {} };
      entry.ranges.assign (form->touched.constant_bits.size (), { 1, 31 });
      for (const occurrence &place : form->occurrences)
        for (std::size_t i = 0; i < entry.ranges.size (); i++)
          {
            auto &[least, most] = entry.ranges[i];
            least = std::min (least, place.bound.constants[i]);
            most = std::max (most, place.bound.constants[i]);
          }
      words.push_back (std::move (entry));
    }
  std::stable_sort (words.begin (), words.end (),
                    [] (const auto &a, const auto &b) {
                      return a.least_size < b.least_size;
                    });
  return words;
}

std::vector<candidate>
search (const vocabulary &words, const shape &window, const occurrence &place,
        int size, bool tries_pairs)
{
  searcher looking (window, place, size);
  for (const vocabulary_entry &entry : words)
    looking.add_fillings (entry);
  return looking.run (tries_pairs);
}

} // namespace peepx::mine
