#include "link/place/annealing.h"

#include <algorithm>
#include <cstdlib>
#include <random>
#include <tuple>

namespace peepx::link
{
namespace
{

constexpr uint32_t no_piece = UINT32_MAX;
constexpr unsigned places_tried = 3;

class annealer
{
public:
  annealer (const std::vector<uint32_t> &order, const std::vector<int> &sizes,
            const std::vector<tie> &ties, size_t pinned);

  void step (uint32_t piece, int tolerance);
  std::vector<uint32_t> order_from (uint32_t first) const;

  /* The standard fixes this engine's numbers, unlike those of distributions. */
  std::minstd_rand random;

private:
  struct node
  {
    uint32_t previous = no_piece, next = no_piece;
    int size = 0;
    /* Counted from the place that is being tried, if STAMP is the latest.  */
    int address = 0;
    uint32_t stamp = 0;
    bool may_be_followed = false;
    /* By the offset that they leave from.  */
    std::vector<tie> ties;
    std::vector<uint32_t> neighbours;
  };

  void locate_around (uint32_t before);
  int gain_after (uint32_t before, uint32_t piece);
  int change_for (const node &owner, uint32_t piece) const;

  std::vector<node> nodes;
  std::vector<uint32_t> window;
  uint32_t stamp = 0;
  int longest_reach = 0;
};

annealer::annealer (const std::vector<uint32_t> &order,
                    const std::vector<int> &sizes, const std::vector<tie> &ties,
                    size_t pinned)
    : nodes (sizes.size ())
{
  for (size_t i = 0; i < order.size (); i++)
    {
      node &own = nodes[order[i]];
      own.previous = i > 0 ? order[i - 1] : no_piece;
      own.next = i + 1 < order.size () ? order[i + 1] : no_piece;
      own.size = sizes[order[i]];
      own.may_be_followed = i + 1 >= pinned;
    }
  for (const tie &each : ties)
    if (each.from != each.to)
      {
        nodes[each.from].ties.push_back (each);
        nodes[each.from].neighbours.push_back (each.to);
        nodes[each.to].neighbours.push_back (each.from);
        longest_reach = std::max (longest_reach, each.reach);
      }
  /* No order helps a tie that is too deep inside its piece.  */
  for (node &own : nodes)
    own.ties.erase (std::remove_if (own.ties.begin (), own.ties.end (),
                                    [&] (const tie &each) {
                                      return std::min (each.from_offset,
                                                       own.size
                                                           - each.from_offset)
                                             > each.reach;
                                    }),
                    own.ties.end ());
}

/* Fills the window with the pieces in reach of the end of BEFORE.  */
void
annealer::locate_around (uint32_t before)
{
  stamp++;
  window.clear ();
  int address = 0;
  for (uint32_t id = before; id != no_piece && -address <= longest_reach;
       id = nodes[id].previous)
    {
      nodes[id].address = address -= nodes[id].size;
      nodes[id].stamp = stamp;
      window.push_back (id);
    }
  address = 0;
  for (uint32_t id = nodes[before].next;
       id != no_piece && address <= longest_reach; id = nodes[id].next)
    {
      nodes[id].address = address;
      nodes[id].stamp = stamp;
      address += nodes[id].size;
      window.push_back (id);
    }
}

/* What the ties of OWNER gain, or lose, if PIECE is put at address zero.  */
int
annealer::change_for (const node &owner, uint32_t piece) const
{
  const int size = nodes[piece].size;
  const bool is_after = owner.address >= 0;
  int change = 0;
  for (const tie &each : owner.ties)
    {
      const int from = owner.address + each.from_offset;
      const node &other = nodes[each.to];
      if (each.to == piece)
        change += each.gain
                  * (std::abs (from + is_after * size - each.to_offset)
                     <= each.reach);
      else if (other.stamp == stamp && (other.address >= 0) != is_after)
        {
          const int distance = std::abs (other.address + each.to_offset - from);
          change -= each.gain
                    * (distance <= each.reach && distance + size > each.reach);
        }
    }
  return change;
}

int
annealer::gain_after (uint32_t before, uint32_t piece)
{
  locate_around (before);
  int gain = 0;
  for (uint32_t id : window)
    gain += change_for (nodes[id], piece);
  for (const tie &each : nodes[piece].ties)
    if (const node &other = nodes[each.to]; other.stamp == stamp)
      {
        const int to = other.address + each.to_offset
                       + (other.address >= 0) * nodes[piece].size;
        gain += each.gain * (std::abs (to - each.from_offset) <= each.reach);
      }
  return gain;
}

void
annealer::step (uint32_t piece, int tolerance)
{
  node &own = nodes[piece];
  const auto join = [this] (uint32_t first, uint32_t second) {
    nodes[first].next = second;
    if (second != no_piece)
      nodes[second].previous = first;
  };
  uint32_t best = own.previous;
  join (own.previous, own.next);
  int best_gain = gain_after (best, piece) - tolerance - 1;
  for (unsigned i = 0; i < places_tried; i++)
    {
      /* One that is tied to nothing may still be in the way.  */
      uint32_t before
          = own.neighbours.empty ()
                ? random () % nodes.size ()
                : own.neighbours[random () % own.neighbours.size ()];
      const bool goes_back = random () % 2;
      for (unsigned moves = (i > 0 ? random () % 12 : 0) + goes_back;
           moves > 0 && before != no_piece; moves--)
        before = goes_back ? nodes[before].previous : nodes[before].next;
      if (before == no_piece || before == piece || before == own.previous
          || !nodes[before].may_be_followed)
        continue;
      if (const int gain = gain_after (before, piece); gain > best_gain)
        std::tie (best, best_gain) = std::pair (before, gain);
    }
  join (piece, nodes[best].next);
  join (best, piece);
}

std::vector<uint32_t>
annealer::order_from (uint32_t first) const
{
  std::vector<uint32_t> order;
  for (uint32_t id = first; id != no_piece; id = nodes[id].next)
    order.push_back (id);
  return order;
}

} // namespace

void
anneal (std::vector<uint32_t> &order, const std::vector<int> &sizes,
        const std::vector<tie> &ties, const annealing &settings)
{
  if (order.size () <= settings.pinned || ties.empty ())
    return;
  annealer state (order, sizes, ties, settings.pinned);
  const size_t movable = order.size () - settings.pinned;
  for (size_t step = 0; step < settings.steps; step++)
    {
      const size_t left = settings.steps - step;
      const int tolerance = settings.tolerance * left / settings.steps;
      state.step (order[settings.pinned + step % movable],
                  state.random () % (tolerance + 1));
    }
  order = state.order_from (order.front ());
}

} // namespace peepx::link
