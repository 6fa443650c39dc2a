/* Checks the search for repeats against brute force, and its growth.  */

#include "support/check.h"

#include "outline/repeats/repeats.h"

#include <algorithm>
#include <random>
#include <string>

using namespace peepx::repeats;
using namespace peepx::unit;

namespace
{

/* Each symbol takes one byte, and so do a call and a return.  */
struct unit_costs : client
{
  benefit bound (position, position length, position copies) const override
  {
    return benefit (copies) * (length - 1) - (length + 1);
  }

  benefit evaluate (repeat &candidate) override
  {
    symbols_evaluated += candidate.length * candidate.starts.size ();
    if (candidate.starts.size () > max_copies)
      candidate.starts.resize (max_copies);
    return refuse ? 0 : bound (0, candidate.length, candidate.starts.size ());
  }

  void accept (const repeat &copies, benefit saving) override
  {
    chosen.push_back (copies);
    saved += saving;
  }

  bool refuse = false;
  std::size_t max_copies = SIZE_MAX;
  std::vector<repeat> chosen;
  benefit saved = 0;
  std::uint64_t symbols_evaluated = 0;
};

/* One symbol a letter; '|' is a barrier.  */
std::vector<symbol>
spell (const std::string &letters)
{
  std::vector<symbol> text;
  for (char letter : letters)
    text.push_back (letter == '|' ? barrier : symbol (letter));
  return text;
}

position
shared_prefix (const std::vector<symbol> &text, position a, position b)
{
  position length = 0;
  while (std::max (a, b) + length < text.size () && text[a + length] != barrier
         && text[a + length] == text[b + length])
    length++;
  return length;
}

/* Whether each interval holds exactly the places where its string occurs.  */
bool
intervals_are_exact (const std::vector<symbol> &text)
{
  const suffix_array suffixes (text);
  for (position rank = 1; rank < text.size (); rank++)
    if (suffixes.shared[rank]
        != shared_prefix (text, suffixes.starts[rank - 1],
                          suffixes.starts[rank]))
      return false;
  for (const interval &places : find_intervals (suffixes, UINT32_MAX))
    {
      std::vector<position> wanted;
      for (position start = 0; start < text.size (); start++)
        if (shared_prefix (text, start, places.leftmost) > places.parent_length)
          wanted.push_back (start);
      std::vector<position> got (suffixes.starts.begin () + places.first_rank,
                                 suffixes.starts.begin () + places.end_rank);
      std::sort (got.begin (), got.end ());
      if (got != wanted || got.front () != places.leftmost
          || got.back () != places.rightmost)
        return false;
    }
  return true;
}

bool
choice_is_disjoint_copies (const std::vector<symbol> &text)
{
  unit_costs costs;
  choose (text, costs);
  std::vector<int> uses (text.size ());
  for (const repeat &copies : costs.chosen)
    for (position start : copies.starts)
      {
        if (shared_prefix (text, start, copies.starts[0]) < copies.length)
          return false;
        for (position i = 0; i < copies.length; i++)
          if (uses[start + i]++)
            return false;
      }
  return true;
}

void
test_random_texts ()
{
  std::mt19937 random (1);
  bool exact = true, disjoint = true;
  for (unsigned round = 0; round < 400; round++)
    {
      std::vector<symbol> text (round % 80);
      for (symbol &each : text)
        each = random () % 16 ? random () % (1 + round % 3) : barrier;
      exact &= intervals_are_exact (text);
      disjoint &= choice_is_disjoint_copies (text);
    }
  check (exact, "intervals agree with brute force");
  check (disjoint, "chosen repeats are disjoint copies");
}

void
test_choices ()
{
  unit_costs best;
  choose (spell ("abcdeXabcdeYabcdeZabc"), best);
  check (best.chosen.size () == 1 && best.chosen[0].length == 5
             && best.chosen[0].starts == std::vector<position>{ 0, 6, 12 },
         "the greatest benefit wins");

  unit_costs fenced;
  choose (spell ("ab|cdXab|cdYab|cd"), fenced);
  check (fenced.chosen.empty (), "no repeat spans a barrier");

  unit_costs cut;
  choose (spell ("uvwxyzabcd|uvwxyzabcd|abcd|abcd|abcd|abcd|abcd|abcd"), cut);
  check (cut.chosen.size () == 2 && cut.chosen[1].length == 6,
         "what an earlier choice leaves of a repeat is still taken");

  unit_costs pairs;
  pairs.max_copies = 2;
  choose (spell ("abcdef|abcdef|abcdef|abcdef"), pairs);
  check (pairs.chosen.size () == 2, "dropped copies are offered again");
}

void
test_one_symbol_repeated ()
{
  const std::vector<symbol> text (100000, 7);
  unit_costs eager;
  choose (text, eager);
  check (eager.saved > 99000, "a long run nearly vanishes");
  check (eager.symbols_evaluated < 20 * text.size (),
         "a long run takes linear work");

  unit_costs fussy;
  fussy.refuse = true;
  choose (text, fussy, { 1, UINT32_MAX, 10 });
  check (fussy.symbols_evaluated < 40 * text.size (),
         "a long run takes linear work when all is refused");
}

} // namespace

int
main ()
{
  test_random_texts ();
  test_choices ();
  test_one_symbol_repeated ();
  return failures != 0;
}
