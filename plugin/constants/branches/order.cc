/* Every move exchanges two neighbouring runs of blocks:

     ... A A A B B ...     =>     ... B B A A A ...

   Moves are drawn at random, but each aims at a jump that is longer than it
   need be.  A move changes only the jumps that begin or end in the two runs.
   Those of the shorter run are priced first, which rules most moves out.  A
   move that gains nothing is taken too, as it may clear the way for one that
   does.  */

#include "constants/branches/order.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace peepx::constants
{
namespace
{

/* The runs are the positions from FIRST to MIDDLE and from MIDDLE to END.  */
struct exchange
{
  unsigned first = 0, middle = 0, end = 0;
};

struct ending_cost
{
  int bytes = 0, price = 0;
  unsigned jumping_way = 0;
};

class order_search
{
public:
  explicit order_search (const block_graph &);
  block_order run (int effort);

private:
  unsigned draw (unsigned bound);
  bool is_gap (unsigned place) const;
  unsigned cut_after (unsigned place);
  unsigned cut_before (unsigned place);
  exchange draw_move ();

  int address_of (unsigned id) const;
  unsigned follower_of (unsigned id) const;
  ending_cost cost_of (unsigned id) const;
  int change_in (unsigned id);
  int change_around (unsigned first, unsigned end);
  bool pays (const exchange &);
  void settle ();
  int total (int ending_cost::*field) const;

  const block_graph &graph;
  const unsigned count;
  /* By position.  */
  std::vector<unsigned> order;
  std::vector<int> starts;
  /* By block.  */
  std::vector<unsigned> places;
  std::vector<ending_cost> costs;
  std::vector<std::vector<unsigned>> sources;
  std::vector<long> last_priced;
  /* The blocks whose ending is longer than it can be.  */
  std::vector<unsigned> costly;

  /* The move that is being priced.  */
  exchange trial;
  long trials = 0, work = 0;
  uint32_t seed = 1;
};

order_search::order_search (const block_graph &graph)
    : graph (graph), count (graph.blocks.size ()), order (count),
      starts (count + 1), places (count), costs (count), sources (count),
      last_priced (count)
{
  std::iota (order.begin (), order.end (), 0);
  for (unsigned id = 0; id < count; id++)
    for (const way &out : graph.blocks[id].ways)
      sources[out.block].push_back (id);
  settle ();
  settle ();
}

/* The same numbers on every host, so that builds repeat.  */
unsigned
order_search::draw (unsigned bound)
{
  seed = seed * 1664525 + 1013904223;
  return uint64_t (seed) * bound >> 32;
}

/* Whether nothing runs on into the block at PLACE.  */
bool
order_search::is_gap (unsigned place) const
{
  const block &before = graph.blocks[order[place - 1]];
  return before.kind == block::ending::switches
         || (!(before.ways.size () > 0 && before.ways[0].block == order[place])
             && !(before.ways.size () > 1
                  && before.ways[1].block == order[place]));
}

/* A position after PLACE at which to cut.  Mostly it is a near gap.  */
unsigned
order_search::cut_after (unsigned place)
{
  while (++place < count && draw (16) >= (is_gap (place) ? 10 : 1))
    work++;
  return std::min (place, count);
}

/* Likewise at or before PLACE, but never before the first block.  */
unsigned
order_search::cut_before (unsigned place)
{
  for (; place > 1 && draw (16) >= (is_gap (place) ? 10 : 1); place--)
    work++;
  return std::max (place, 1U);
}

exchange
order_search::draw_move ()
{
  const auto carry = [] (unsigned first, unsigned end, unsigned to) {
    return to < first ? exchange{ to, first, end } : exchange{ first, end, to };
  };
  const unsigned id = costly[draw (costly.size ())];
  const std::vector<way> &ways = graph.blocks[id].ways;
  const unsigned from = places[id],
                 to = places[ways[draw (ways.size ())].block];
  const unsigned kind = draw (6);
  /* The target comes just after the jump, or the jump just before it.  */
  if (kind == 0)
    return carry (to, cut_after (to), from + 1);
  if (kind == 1)
    return carry (cut_before (from), from + 1, to);

  /* One of them comes near the other, or what lies between makes way.  */
  const unsigned low = std::min (from, to), high = std::max (from, to);
  const unsigned mover = kind < 4    ? to
                         : kind == 4 ? from
                                     : low + draw (high - low + 1);
  const unsigned first = cut_before (mover);
  const unsigned end = cut_after (mover);
  if (kind == 5)
    return carry (first, end, draw (2) ? cut_after (high) : cut_before (low));
  return carry (first, end, kind < 4 ? cut_after (from) : cut_before (to));
}

/* These two answer for the order that the trial would give.  */

int
order_search::address_of (unsigned id) const
{
  const unsigned place = places[id];
  if (place < trial.first || place >= trial.end)
    return starts[place];
  return starts[place] - starts[trial.middle]
         + starts[place < trial.middle ? trial.end : trial.first];
}

unsigned
order_search::follower_of (unsigned id) const
{
  unsigned place = places[id] + 1;
  place = place == trial.first    ? trial.middle
          : place == trial.middle ? trial.end
          : place == trial.end    ? trial.first
                                  : place;
  return place < count ? order[place] : count;
}

ending_cost
order_search::cost_of (unsigned id) const
{
  const block &here = graph.blocks[id];
  const unsigned next = follower_of (id);
  const int end = address_of (id) + here.bytes;
  const auto distance
      = [&] (unsigned n) { return address_of (here.ways[n].block) - end; };
  /* The way N runs on or takes a jump, and the other takes the branch.  */
  const auto leaving_by = [&] (unsigned n) {
    ending_cost cost = { 0, 0, n };
    if (here.kind == block::ending::branches)
      {
        cost.bytes = here.forms.bytes_for (distance (1 - n));
        cost.price = here.ways[1 - n].parting_price;
      }
    if (here.ways[n].block != next)
      {
        cost.bytes += graph.jump.bytes_for (distance (n) - cost.bytes);
        cost.price += here.ways[n].parting_price + here.ways[n].jump_price;
      }
    cost.price += cost.bytes * price_of_byte;
    return cost;
  };

  ending_cost cost;
  if (here.kind == block::ending::switches)
    {
      int least = INT_MAX, most = INT_MIN;
      for (unsigned n = 0; n < here.ways.size (); n++)
        {
          least = std::min (least, distance (n));
          most = std::max (most, distance (n));
        }
      cost.bytes = here.forms.bytes_for (least, most);
      cost.price = cost.bytes * price_of_byte;
    }
  else if (here.kind != block::ending::stops)
    {
      const bool has_choice
          = here.kind == block::ending::branches && here.ways[0].block != next;
      cost = leaving_by (has_choice);
      if (has_choice && here.ways[1].block != next)
        if (const ending_cost other = leaving_by (0); other.price <= cost.price)
          cost = other;
    }
  if (next < count && graph.blocks[next].begins_in_frame != here.ends_in_frame)
    cost.price += graph.frame_change_price;
  /* Code that keeps GCC's order stays like its copies, for the outliner.  */
  cost.price += next != id + 1;
  return cost;
}

/* What the trial adds to the price of ID.  Each block counts once.  */
int
order_search::change_in (unsigned id)
{
  if (last_priced[id] == trials)
    return 0;
  last_priced[id] = trials;
  work += 1 + graph.blocks[id].ways.size () / 4;
  return cost_of (id).price - costs[id].price;
}

/* The same for the jumps that begin or end at the positions FIRST to END.  */
int
order_search::change_around (unsigned first, unsigned end)
{
  int change = 0;
  for (unsigned place = first; place < end; place++)
    {
      change += change_in (order[place]);
      for (unsigned source : sources[order[place]])
        change += change_in (source);
    }
  return change;
}

bool
order_search::pays (const exchange &move)
{
  constexpr int slack = price_of_byte / 4;
  work++;
  if (move.first == 0 || move.first >= move.middle || move.middle >= move.end)
    return false;
  trial = move;
  trials++;
  int change = change_in (order[move.first - 1])
               + change_in (order[move.middle - 1])
               + change_in (order[move.end - 1]);
  if (change > graph.jump.fewest_bytes () * price_of_byte + slack)
    return false;
  change += move.middle - move.first < move.end - move.middle
                ? change_around (move.first, move.middle)
                : change_around (move.middle, move.end);
  return change <= slack
         && change + change_around (move.first, move.end) <= slack;
}

/* Brings all that follows from ORDER up to date.  Addresses depend on the sizes
   of jumps and those on addresses, so the result is near, not exact.  */
void
order_search::settle ()
{
  trial = {};
  for (int round = 0; round < 2; round++)
    {
      for (unsigned place = 0; place < count; place++)
        {
          const unsigned id = order[place];
          places[id] = place;
          starts[place + 1]
              = starts[place] + graph.blocks[id].bytes + costs[id].bytes;
        }
      bool is_stable = true;
      costly.clear ();
      for (unsigned id = 0; id < count; id++)
        {
          const ending_cost cost = cost_of (id);
          is_stable &= cost.bytes == costs[id].bytes;
          costs[id] = cost;
          if (cost.bytes > graph.blocks[id].forms.fewest_bytes ())
            costly.push_back (id);
        }
      work += count;
      if (is_stable)
        return;
    }
}

int
order_search::total (int ending_cost::*field) const
{
  int sum = 0;
  for (const ending_cost &cost : costs)
    sum += cost.*field;
  return sum;
}

block_order
order_search::run (int effort)
{
  /* Bounds the time, which would otherwise grow as the square of the size.  */
  constexpr int work_of_move = 24;
  const long most_work = long (effort) * work_of_move * costly.size ();
  const long most_trials = std::min<long> (effort, count * 4) * costly.size ();
  const int first_bytes = total (&ending_cost::bytes);
  int best_price = total (&ending_cost::price);
  block_order best;
  while (!costly.empty () && work < most_work && trials < most_trials)
    {
      const exchange move = draw_move ();
      if (!pays (move))
        continue;
      std::rotate (order.begin () + move.first, order.begin () + move.middle,
                   order.begin () + move.end);
      settle ();
      if (const int price = total (&ending_cost::price); price < best_price)
        {
          best_price = price;
          best = { order, {}, first_bytes - total (&ending_cost::bytes) };
          for (const ending_cost &cost : costs)
            best.jumping_way.push_back (cost.jumping_way);
        }
    }
  return best;
}

} // namespace

block_order
shortest_order (const block_graph &graph, int effort)
{
  return order_search (graph).run (effort);
}

} // namespace peepx::constants
