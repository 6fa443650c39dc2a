#include "loops/schedule/choice/boxes.h"

#include <map>

namespace peepx::loops
{
namespace
{

/* Each costs the check a few comparisons.  A deep nest has more ways of being
   thin.  */
std::size_t
most_boxes (std::size_t axes)
{
  return axes > 4 ? 5 : 4;
}

/* The sizes at which a box may start: 1, 2, 3, 4, 6, 8, 12 and so on.  */
std::int64_t
rung (int number)
{
  return number == 0 ? 1 : (2 + (number + 1) % 2) << (number - 1) / 2;
}

/* Whether WHOLE is so narrow that its gain may be an accident of the model.  */
bool
is_sliver (const box &whole)
{
  for (unsigned a = 0; a < whole.low.size (); a++)
    if (whole.low[a] > 1 && whole.high[a] / 2 < whole.low[a])
      return true;
  return false;
}

class box_grower
{
public:
  box_grower (const gain_function &gain, double least,
              const std::vector<point> &seeds)
      : m_gain (gain), m_least (least), m_seeds (seeds)
  {
  }

  bool wins (const point &at) { return gain_at (at).value_or (0) >= m_least; }
  box grow (const point &seed, const std::vector<unsigned> &often_one);

private:
  std::optional<double> gain_at (const point &at);
  bool loses (const point &at)
  {
    return gain_at (at).value_or (m_least) < std::min (m_least, 1.25);
  }
  bool starts_well (const box &whole);
  bool holds (const box &whole);
  void lower (box &whole, const std::vector<unsigned> &which);
  void raise (box &whole, unsigned axis);
  bool admit_one (box &whole, unsigned axis);

  const gain_function &m_gain;
  const double m_least;
  const std::vector<point> &m_seeds;
  std::map<point, std::optional<double>> m_known;
};

std::optional<double>
box_grower::gain_at (const point &at)
{
  const auto known = m_known.find (at);
  return known != m_known.end () ? known->second : m_known[at] = m_gain (at);
}

/* A size just past a whole tile is often the worst.  */
point
past_start (const box &whole)
{
  point odd = whole.low;
  for (unsigned a = 0; a < odd.size (); a++)
    odd[a] = std::min (odd[a] + 1, whole.high[a]);
  return odd;
}

bool
box_grower::starts_well (const box &whole)
{
  point later = whole.low;
  for (unsigned a = 0; a < later.size (); a++)
    later[a] = std::min (later[a] * 3 / 2 + 1, whole.high[a]);
  return wins (whole.low) && wins (past_start (whole)) && !loses (later);
}

/* Tries the two extreme corners, those next to either, and the seeds inside. */
bool
box_grower::holds (const box &whole)
{
  if (!starts_well (whole)
      || std::any_of (m_seeds.begin (), m_seeds.end (),
                      [&] (const point &seed) {
                        return whole.contains (seed) && loses (seed);
                      }))
    return false;
  point top = whole.high;
  for (unsigned a = 0; a < top.size (); a++)
    top[a] = std::min (top[a], std::max<std::int64_t> (4 * whole.low[a], 1000));
  for (unsigned a = 0; a < top.size (); a++)
    {
      point long_one = whole.low, long_odd = past_start (whole), thin_one = top;
      long_one[a] = long_odd[a] = top[a];
      thin_one[a] = whole.low[a];
      if (loses (long_one) || loses (thin_one) || loses (long_odd))
        return false;
    }
  return !loses (top);
}

/* Moves the low ends of the axes WHICH, which are equal, down together.  */
void
box_grower::lower (box &whole, const std::vector<unsigned> &which)
{
  auto from = [&] (int number) {
    box wider = whole;
    for (unsigned a : which)
      wider.low[a] = rung (number);
    return wider;
  };
  int now = 0;
  while (rung (now) < whole.low[which.front ()])
    now++;
  int good = now;
  for (int bad = -1; good - bad > 1;)
    {
      const int middle = (good + bad) / 2;
      (starts_well (from (middle)) ? good : bad) = middle;
    }
  while (good < now && !holds (from (good)))
    good++;
  if (good < now)
    whole = from (good);
}

void
box_grower::raise (box &whole, unsigned axis)
{
  box wider = whole;
  wider.high[axis] = box::unbounded;
  if (holds (wider))
    {
      whole = wider;
      return;
    }
  for (wider = whole; (wider.high[axis] *= 2) < 1000 && holds (wider);)
    whole = wider;
}

/* Lets AXIS start at 1, if half the gain is left there.  */
bool
box_grower::admit_one (box &whole, unsigned axis)
{
  box wider = whole;
  wider.low[axis] = 1;
  if (2 * gain_at (wider.low).value_or (0) < gain_at (whole.low).value_or (0)
      || !holds (wider))
    return false;
  whole = wider;
  return true;
}

/* The axes that are OFTEN_ONE go down first.  Then those along which SEED is
   long go together, so that none is left high for the sake of another.  */
box
box_grower::grow (const point &seed, const std::vector<unsigned> &often_one)
{
  box whole{ seed, seed };
  std::vector<unsigned> longest;
  for (unsigned a = 0; a < seed.size (); a++)
    if (seed[a] == *std::max_element (seed.begin (), seed.end ()))
      {
        raise (whole, a);
        longest.push_back (a);
      }
  for (const unsigned a : often_one)
    if (admit_one (whole, a))
      longest.erase (std::remove (longest.begin (), longest.end (), a),
                     longest.end ());
  if (longest.size () > 1)
    lower (whole, longest);
  for (unsigned a = 0; a < seed.size (); a++)
    {
      lower (whole, { a });
      if (whole.high[a] == seed[a])
        raise (whole, a);
    }
  return whole;
}

} // namespace

std::vector<box>
winning_boxes (const gain_function &gain, double least,
               const std::vector<point> &seeds,
               const std::vector<unsigned> &often_one)
{
  box_grower grower (gain, least, seeds);
  std::vector<box> all;
  for (const point &seed : seeds)
    {
      if (all.size () == most_boxes (seed.size ())
          || std::any_of (all.begin (), all.end (),
                          [&] (const box &old) { return old.contains (seed); })
          || !grower.wins (seed))
        continue;
      const box next = grower.grow (seed, often_one);
      if (is_sliver (next))
        continue;
      all.erase (std::remove_if (all.begin (), all.end (),
                                 [&] (const box &old) {
                                   return next.contains (old.low)
                                          && next.contains (old.high);
                                 }),
                 all.end ());
      all.push_back (next);
    }
  return all;
}

} // namespace peepx::loops
