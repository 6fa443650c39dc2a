/* Lazy greedy choice.  Choosing a repeat can only lower the benefit of the
   others, so each waits in a queue under a stale upper bound and is evaluated
   only when it reaches the front.  If it is still ahead then, it is the
   best.  */

#include "outline/repeats/repeats.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <set>
#include <tuple>

namespace peepx::repeats
{
namespace
{

/* Repeats up to this length are tried whatever effort has been spent: a
   position starts at most this many of them.  */
constexpr position short_length = 12;

/* A repeat that has been put back this often is taken as it is.  */
constexpr unsigned max_deferrals = 6;

/* Small texts are searched in full.  */
constexpr std::uint64_t free_effort = 1 << 20;

struct queued
{
  benefit bound;
  position length;
  position interval_index;
  unsigned deferrals;

  bool operator<(const queued &other) const
  {
    return std::tie (bound, length, interval_index)
           < std::tie (other.bound, other.length, other.interval_index);
  }
};

/* A place where a repeat starts, and how much of it is still free there.  */
struct occurrence
{
  position start, room;
};

class search
{
public:
  search (const std::vector<symbol> &text, client &outliner,
          const limits &bounds);
  void run ();

private:
  void consider (queued entry);
  position next_free_rank (position rank);
  std::vector<occurrence> free_occurrences (const interval &places);
  position best_length (const std::vector<occurrence> &found) const;
  void take (const repeat &chosen);

  client &m_client;
  const limits m_limits;
  const suffix_array m_suffixes;
  const std::vector<interval> m_intervals;
  std::priority_queue<queued> m_queue;
  std::vector<bool> m_taken;
  /* The start of each chosen copy, and the end of the text.  */
  std::set<position> m_taken_starts;
  /* Links that lead past the ranks of suffixes known to be taken.  */
  std::vector<position> m_skip;
  std::uint64_t m_effort_spent = 0;
};

search::search (const std::vector<symbol> &text, client &outliner,
                const limits &bounds)
    : m_client (outliner), m_limits (bounds), m_suffixes (text),
      m_intervals (find_intervals (m_suffixes, bounds.max_length)),
      m_taken (text.size ()), m_taken_starts{ position (text.size ()) },
      m_skip (text.size () + 1)
{
  std::iota (m_skip.begin (), m_skip.end (), 0);
}

void
search::run ()
{
  for (position index = 0; index < m_intervals.size (); index++)
    {
      const interval &places = m_intervals[index];
      /* Copies that overlap one another may fit when they are shorter.  */
      const position span = places.rightmost - places.leftmost;
      const position length = std::min (places.length, span);
      if (length <= places.parent_length || length < m_limits.min_length)
        continue;
      const position copies
          = std::min (places.end_rank - places.first_rank, span / length + 1);
      const benefit bound = m_client.bound (places.leftmost, length, copies);
      if (bound > 0)
        m_queue.push ({ bound, length, index, 0 });
    }

  const std::uint64_t budget
      = free_effort + std::uint64_t (m_limits.effort) * m_taken.size ();
  while (!m_queue.empty ())
    {
      const queued entry = m_queue.top ();
      m_queue.pop ();
      if (m_effort_spent < budget || entry.deferrals > 0
          || entry.length <= short_length)
        consider (entry);
    }
}

/* Evaluates ENTRY, then takes it, puts it back or drops it.  */
void
search::consider (queued entry)
{
  interval places = m_intervals[entry.interval_index];
  places.length = entry.length;
  const std::vector<occurrence> found = free_occurrences (places);
  repeat candidate = { best_length (found), {} };
  for (const occurrence &place : found)
    if (place.room >= candidate.length
        && (candidate.starts.empty ()
            || candidate.starts.back () + candidate.length <= place.start))
      candidate.starts.push_back (place.start);
  if (candidate.starts.size () < 2)
    return;

  m_effort_spent += candidate.length * candidate.starts.size ();
  entry.bound = m_client.evaluate (candidate);
  if (entry.bound <= 0)
    return;
  if (!m_queue.empty () && entry.bound < m_queue.top ().bound
      && entry.deferrals < max_deferrals)
    entry.deferrals++;
  else
    {
      take (candidate);
      m_client.accept (candidate, entry.bound);
      /* The copies left out may be worth a body of their own.  */
      if (found.size () < candidate.starts.size () + 2)
        return;
      entry.deferrals = 0;
    }
  m_queue.push (entry);
}

/* The first rank from RANK on that is not known to be taken.  */
position
search::next_free_rank (position rank)
{
  while (m_skip[rank] != rank)
    rank = m_skip[rank] = m_skip[m_skip[rank]];
  return rank;
}

/* The places with room for more than the parent interval covers, ascending.  */
std::vector<occurrence>
search::free_occurrences (const interval &places)
{
  std::vector<occurrence> found;
  for (position rank = next_free_rank (places.first_rank);
       rank < places.end_rank; rank = next_free_rank (rank + 1))
    {
      m_effort_spent++;
      const position start = m_suffixes.starts[rank];
      if (m_taken[start])
        {
          m_skip[rank] = rank + 1;
          continue;
        }
      const position room = *m_taken_starts.upper_bound (start) - start;
      if (room > places.parent_length && room >= m_limits.min_length)
        found.push_back ({ start, std::min (room, places.length) });
    }
  std::sort (found.begin (), found.end (),
             [] (occurrence a, occurrence b) { return a.start < b.start; });
  return found;
}

/* Where earlier choices cut some copies short, weighs more copies against
   longer ones.  */
position
search::best_length (const std::vector<occurrence> &found) const
{
  std::vector<position> rooms;
  rooms.reserve (found.size ());
  for (const occurrence &place : found)
    rooms.push_back (place.room);
  std::sort (rooms.rbegin (), rooms.rend ());

  position best = UINT32_MAX;
  benefit best_bound = 0;
  for (position copies = 2; copies <= rooms.size (); copies++)
    {
      const position length = rooms[copies - 1];
      if (copies < rooms.size () && rooms[copies] == length)
        continue;
      const benefit bound = m_client.bound (found[0].start, length, copies);
      if (bound > best_bound)
        {
          best = length;
          best_bound = bound;
        }
    }
  return best;
}

void
search::take (const repeat &chosen)
{
  for (position start : chosen.starts)
    {
      m_taken_starts.insert (start);
      std::fill_n (m_taken.begin () + start, chosen.length, true);
    }
}

} // namespace

void
choose (const std::vector<symbol> &text, client &outliner, const limits &bounds)
{
  search (text, outliner, bounds).run ();
}

} // namespace peepx::repeats
