#include "mine/mine.h"

#include "mine/draft.h"
#include "mine/rule_text.h"

#include <algorithm>

namespace peepx::mine
{
namespace
{

using places = std::vector<const occurrence *>;

// A window to search from.
struct example
{
  const shape *window;
  const occurrence *place;
  std::size_t promise;
  std::vector<candidate> found = {};

  std::string question () const
  {
    return write_sequence (window->insns, place->bound);
  }
};

struct finding
{
  draft rule;
  long bytes;
  std::size_t count;
};

// Windows of one shape that agree in this are likely to have one replacement.
// Of offsets, only small distances count.
std::vector<word>
character_of (const shape &window, const occurrence &place)
{
  std::vector<word> traits = { place.flags_are_live };
  for (std::size_t i = 0; i < place.facts.size (); i++)
    {
      const register_facts &facts = place.facts[i];
      traits.insert (traits.end (),
                     { place.bound.registers[i] / 8U, facts.needed_bits,
                       facts.sign_copies / 8 });
    }
  std::optional<word> first_offset;
  for (std::size_t i = 0; i < window.touched.constant_bits.size (); i++)
    if (const word k = place.bound.constants[i];
        window.touched.in_addresses >> i & 1)
      traits.push_back (std::min<word> (
          k + 8 - *(first_offset = first_offset.value_or (k)), 17));
    else
      traits.push_back (k);
  return traits;
}

// At most COUNT of ALL, evenly spread.
places
spread (const places &all, std::size_t count)
{
  places some;
  for (std::size_t i = 0; i < std::min (count, all.size ()); i++)
    some.push_back (all[i * all.size () / std::min (count, all.size ())]);
  return some;
}

class miner
{
public:
  miner (survey &program, compiler &gcc, const effort &limits)
      : m_program (program), m_gcc (gcc), m_effort (limits),
        m_words (learn_vocabulary (program, gcc))
  {
  }

  void mine_length (std::size_t length);
  std::string report () const;

private:
  places free_places (const shape &, const draft * = nullptr) const;
  std::vector<example> choose_examples (std::size_t length) const;
  std::vector<int> savings (const shape &, const draft &, const places &);
  bool develop (const example &, const candidate &, int saving);

  survey &m_program;
  compiler &m_gcc;
  const effort m_effort;
  const vocabulary m_words;
  std::vector<finding> m_findings;
};

// Those that no rule has yet, and that RULE applies to if there is one.  No two
// share an insn.
places
miner::free_places (const shape &window, const draft *rule) const
{
  places found;
  std::set<word> taken;
  for (const occurrence &place : window.occurrences)
    if (m_program.is_free (place)
        && (!rule
            || (!taken.count (place.sites.front ())
                && !taken.count (place.sites.back ())
                && rule->applies_to (place))))
      {
        found.push_back (&place);
        if (rule)
          taken.insert (place.sites.begin (), place.sites.end ());
      }
  return found;
}

// A frequent shape whose constants all differ has no frequent character, yet
// deserves a few tries.
std::vector<example>
miner::choose_examples (std::size_t length) const
{
  std::vector<example> all;
  const auto by_promise = [] (const example &a, const example &b) {
    return a.promise > b.promise;
  };
  for (const shape *window : m_program.shapes ())
    if (window->length () == length)
      {
        const places free = free_places (*window);
        std::map<std::vector<word>, example> kinds;
        for (const occurrence *place : free)
          kinds
              .try_emplace (character_of (*window, *place),
                            example{ window, place, 0 })
              .first->second.promise++;
        const std::size_t first = all.size ();
        for (const auto &[traits, kind] : kinds)
          all.push_back (kind);
        std::stable_sort (all.begin () + first, all.end (), by_promise);
        for (std::size_t rank = 1; first + rank <= all.size (); rank++)
          {
            std::size_t &promise = all[first + rank - 1].promise;
            promise = (16 * promise + 8 * free.size () / rank) / rank;
          }
      }
  std::stable_sort (all.begin (), all.end (), by_promise);
  all.resize (std::min (all.size (), m_effort.windows));
  return all;
}

// Where the target lacks the new insns, the rule will not fire.
std::vector<int>
miner::savings (const shape &window, const draft &rule, const places &where)
{
  std::vector<std::pair<std::string, std::string>> sides;
  for (const occurrence *place : where)
    {
      sides.emplace_back (write_sequence (window.insns, place->bound),
                          rule.at (*place).at (*place));
      m_gcc.ask (sides.back ().first);
      m_gcc.ask (sides.back ().second);
    }
  std::vector<int> saved;
  for (const auto &[before, after] : sides)
    {
      const auto old_size = m_gcc.size_of (before),
                 new_size = m_gcc.size_of (after);
      saved.push_back (old_size && new_size ? *old_size - *new_size : 0);
    }
  return saved;
}

// Makes a rule of FOUND if that pays and has a proof.  The compiler is asked
// about a sample of the places, and the cheap tests come first.
bool
miner::develop (const example &seed, const candidate &found, int saving)
{
  constexpr std::size_t sample_size = 48;
  const shape &window = *seed.window;
  draft rule (window, *seed.place, found,
              spread (free_places (window), sample_size));
  places where = free_places (window, &rule);
  if (long (where.size ()) * saving < m_effort.least_saving)
    return false;

  const auto estimate = [&] (places *winners) {
    const places sample = spread (where, sample_size);
    const std::vector<int> saved = savings (window, rule, sample);
    long total = 0;
    for (std::size_t i = 0; i < sample.size (); i++)
      if (!winners || saved[i] > 0)
        {
          total += saved[i];
          if (winners)
            winners->push_back (sample[i]);
        }
    return sample.empty ()
               ? 0
               : total * long (where.size ()) / long (sample.size ());
  };
  places winners = { seed.place };
  if (estimate (&winners) < m_effort.least_saving)
    return false;
  rule.confine (winners);
  if (!rule.generalize (m_gcc.back_end ()))
    return false;
  where = free_places (window, &rule);
  const long bytes = estimate (nullptr);
  if (bytes < m_effort.least_saving)
    return false;
  for (const occurrence *place : where)
    m_program.claim (*place);
  m_findings.push_back ({ rule, bytes, where.size () });
  return true;
}

void
miner::mine_length (std::size_t length)
{
  constexpr int most_tries = 2;
  std::vector<example> seeds = choose_examples (length);
  for (const example &seed : seeds)
    m_gcc.ask (seed.question ());
  for (example &seed : seeds)
    seed.found
        = search (m_words, *seed.window, *seed.place,
                  m_gcc.size_of (seed.question ()).value_or (0),
                  std::size_t (&seed - seeds.data ()) <= m_effort.windows / 8);
  for (const example &seed : seeds)
    for (const candidate &each : seed.found)
      m_gcc.ask (each.at (*seed.place));

  for (const example &seed : seeds)
    {
      const int size = m_gcc.size_of (seed.question ()).value_or (0);
      std::multimap<int, const candidate *> shorter;
      for (const candidate &each : seed.found)
        if (const auto now = m_gcc.size_of (each.at (*seed.place));
            now && *now < size)
          shorter.emplace (*now, &each);
      int tries = 0;
      for (const auto &[now, each] : shorter)
        if (tries++ == most_tries || !m_program.is_free (*seed.place)
            || develop (seed, *each, size - now))
          break;
    }
}

std::string
miner::report () const
{
  std::multimap<long, const finding *, std::greater<>> ranked;
  long total = 0;
  for (const finding &each : m_findings)
    {
      ranked.emplace (each.bytes, &each);
      total += each.bytes;
    }
  std::string text = "# Mined by peepx-gen: " + std::to_string (ranked.size ())
                     + (ranked.size () == 1 ? " rule" : " rules")
                     + ", to save about " + std::to_string (total)
                     + " bytes.\n\n" + file_heading (m_gcc.back_end ());
  int rank = 0;
  for (const auto &[bytes, each] : ranked)
    text += "\n# Saves about " + std::to_string (bytes) + " bytes in "
            + std::to_string (each->count)
            + (each->count == 1 ? " place.\n" : " places.\n")
            + each->rule.text (each->rule.summary () + std::to_string (++rank),
                               m_gcc.back_end ());
  return text;
}

} // namespace

std::string
find_rules (survey &program, compiler &gcc, const effort &limits)
{
  miner digging (program, gcc, limits);
  for (const std::size_t length : { 1, 2, 3 })
    digging.mine_length (length);
  return digging.report ();
}

} // namespace peepx::mine
