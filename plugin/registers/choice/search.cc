/* A local search that starts from GCC's choice and never makes it dearer.

   One attempt grants a wish: it moves a few webs, with those that are tied to
   them, to one place.  Webs that they meet there move on in turn, to a free
   place if there is one, or else to one from which they drive others.  The
   attempt is then priced, and undone if it lost.  Attempts that neither gain
   nor lose are kept, as they may open the way for others.  At the end, webs go
   home wherever that is free: GCC chooses alike for code that is alike, and the
   outliner gains from that.

   Chance picks among good moves.  It starts afresh for each function, so the
   result depends on the function alone.  */

#include "registers/choice/search.h"

#include <algorithm>
#include <array>

#include "registers/choice/offers.h"
#include "registers/choice/wishes.h"

namespace peepx::registers
{
namespace
{

/* An attempt fails if it would drive more webs from their places.  */
constexpr size_t max_evictions = 10;

/* The work allowed for each step in each round, in visits to a web or a
   step.  */
constexpr long work_per_step = 150;

class search
{
public:
  search (code &, yardstick &, price_list &);

  /* Tries the wishes of the steps that name a web from FIRST_WEB on.  */
  void improve (int rounds, int first_web);
  void send_home ();
  std::vector<int> steps_that_stay_wide ();
  int gain () const { return first_price - price; }

private:
  /* An attempt.  */
  void begin (int noise);
  void put (int web, place);
  place_set gather (std::vector<int> &group, place_set allowed);
  place best_place (const std::vector<int> &group, place_set allowed);
  bool relocate (std::vector<int> group, place_set allowed);
  bool settle ();
  bool conclude (bool is_sound);

  bool is_open (const wish &) const;
  bool grant (const wish &);
  bool vacate (place_set);
  void exchange_for_unused (place);
  void shrink_frame ();
  bool is_short (int web) const;
  bool has_moved (int web) const { return moved_in[web] == attempt; }
  unsigned random (unsigned limit);

  code &function;
  std::vector<web> &webs;
  yardstick &measures;
  price_list &prices;
  conflict_graph conflicts;
  preferences liked;
  /* By web, the steps whose price depends on it.  */
  std::vector<std::vector<int>> steps_of;

  std::vector<int> step_prices;
  /* By place, how many webs are there.  */
  std::array<int, 64> tenants = {};
  place_set used = 0;
  int frame_price, price = 0, first_price;
  /* How many operands are away from home.  */
  int strays = 0, strays_before = 0;
  bool is_homeward = false;
  long work = 0;
  uint32_t chance = 1;

  unsigned attempt = 0;
  int noise = 0;
  bool drags_ties = false;
  /* By web and by step, the last attempt that touched it.  */
  std::vector<unsigned> moved_in, priced_in;
  /* By web, the last group that it was in.  */
  std::vector<unsigned> group_of;
  unsigned groups = 0;
  std::vector<std::pair<int, place>> moves;
  std::vector<int> evicted;
};

search::search (code &function, yardstick &measures, price_list &prices)
    : function (function), webs (function.webs), measures (measures),
      prices (prices), conflicts (find_conflicts (function)),
      steps_of (webs.size ()), moved_in (webs.size ()),
      priced_in (function.steps.size ()), group_of (webs.size ())
{
  for (size_t index = 0; index < function.steps.size (); index++)
    {
      step &each = function.steps[index];
      step_prices.push_back (prices.price_now (each));
      price += step_prices.back ();
      for (const operand &named : each.operands)
        steps_of[named.web].push_back (index);
      for (int holder : each.holders)
        if (holder != each.operands.back ().web)
          steps_of[holder].push_back (index);
    }
  for (const web &each : webs)
    {
      tenants[each.at]++;
      used |= only (each.at);
    }
  frame_price = measures.price_of_frame (used);
  first_price = price += frame_price;
  liked = find_preferences (function, conflicts, prices);
}

unsigned
search::random (unsigned limit)
{
  chance = chance * 1664525 + 1013904223;
  return (chance >> 16) * limit >> 16;
}

bool
search::is_short (int web) const
{
  return only (webs[web].at) & (function.short_registers | function.slots);
}

void
search::begin (int new_noise)
{
  attempt++;
  noise = new_noise;
  drags_ties = random (3) != 0;
  strays_before = strays;
  moves.clear ();
  evicted.clear ();
}

void
search::put (int number, place to)
{
  web &moving = webs[number];
  if (--tenants[moving.at] == 0)
    used &= ~only (moving.at);
  tenants[to]++;
  used |= only (to);
  if (!moving.is_bridge)
    strays += ((to != moving.home) - (moving.at != moving.home))
              * int (steps_of[number].size ());
  moving.at = to;
}

/* Adds to GROUP the webs that share a place with a member and should go on
   doing so.  Returns those of ALLOWED that the whole group may have.  */
place_set
search::gather (std::vector<int> &group, place_set allowed)
{
  for (int member : group)
    {
      moved_in[member] = attempt;
      allowed &= webs[member].allowed;
    }
  for (size_t i = 0; i < group.size (); i++)
    for (const tie &each : liked.ties[group[i]])
      {
        const web &other = webs[each.other];
        work++;
        if (other.at != webs[group[i]].at || other.at == nowhere
            || has_moved (each.other))
          continue;
        const bool can_come = allowed & other.allowed & ~only (other.at);
        if (other.is_bridge && !(can_come && drags_ties))
          evicted.push_back (each.other);
        else if (each.worth >= impossible || (can_come && drags_ties))
          {
            group.push_back (each.other);
            moved_in[each.other] = attempt;
            allowed &= other.allowed;
          }
      }
  return allowed;
}

/* Guesses which of ALLOWED costs GROUP least.  */
place
search::best_place (const std::vector<int> &group, place_set allowed)
{
  std::array<int, 64> guesses = {};
  int long_price = 0;
  groups++;
  for (int member : group)
    group_of[member] = groups;
  for (int member : group)
    {
      long_price += liked.long_prices[member];
      guesses[webs[member].home] -= is_homeward ? 4 * per_byte : 1;
      for (const tie &each : liked.ties[member])
        if (group_of[each.other] != groups)
          guesses[webs[each.other].at] -= std::min (each.worth, 4 * per_byte);
      for (int other : conflicts[member])
        if (has_moved (other))
          allowed &= ~only (webs[other].at);
        else
          guesses[webs[other].at] += per_byte + liked.long_prices[other] / 8;
      work += conflicts[member].size ();
    }

  place best = nowhere;
  int least = impossible * per_byte;
  for_each_place (allowed & ~only (nowhere), [&] (place each) {
    int guess = guesses[each] + random (noise + 1);
    if (!(only (each) & (function.short_registers | function.slots)))
      guess += long_price;
    if (!tenants[each])
      guess += measures.price_of_frame (used | only (each)) - frame_price;
    if (guess < least)
      best = each, least = guess;
  });
  return best;
}

/* Moves GROUP to one of ALLOWED, and notes whom that evicts.  */
bool
search::relocate (std::vector<int> group, place_set allowed)
{
  allowed = gather (group, allowed);
  const place to = best_place (group, allowed);
  if (to == nowhere)
    return false;
  for (int member : group)
    if (webs[member].at != to)
      {
        moves.emplace_back (member, webs[member].at);
        put (member, to);
        for (int other : conflicts[member])
          if (webs[other].at == to)
            {
              if (has_moved (other))
                return false;
              evicted.push_back (other);
            }
      }
  return true;
}

/* Finds places for those that have been evicted.  */
bool
search::settle ()
{
  size_t evictions = 0;
  for (size_t i = 0; i < evicted.size (); i++)
    {
      const int number = evicted[i];
      if (has_moved (number))
        continue;
      if (webs[number].is_bridge)
        {
          moved_in[number] = attempt;
          moves.emplace_back (number, webs[number].at);
          put (number, nowhere);
          continue;
        }
      drags_ties = random (4) != 0;
      if (++evictions > max_evictions
          || !relocate ({ number }, ~only (webs[number].at)))
        return false;
    }
  evicted.clear ();
  return true;
}

/* Keeps the attempt or undoes it.  Returns whether the price fell.  */
bool
search::conclude (bool is_sound)
{
  std::vector<std::pair<int, int>> new_prices;
  int rise = 0;
  for (size_t i = 0; is_sound && i < moves.size (); i++)
    for (int index : steps_of[moves[i].first])
      if (std::exchange (priced_in[index], attempt) != attempt)
        {
          new_prices.emplace_back (index,
                                   prices.price_now (function.steps[index]));
          rise += new_prices.back ().second - step_prices[index];
        }
  work += 4 * new_prices.size () + 20;
  const int new_frame_price = measures.price_of_frame (used);
  rise += new_frame_price - frame_price;

  if (!is_sound || rise > 0
      || (rise == 0 && is_homeward && strays >= strays_before))
    {
      for (auto each = moves.rbegin (); each != moves.rend (); ++each)
        put (each->first, each->second);
      return false;
    }
  for (const auto &[index, new_price] : new_prices)
    step_prices[index] = new_price;
  frame_price = new_frame_price;
  price += rise;
  return rise < 0;
}

bool
search::is_open (const wish &wanted) const
{
  if (wanted.price >= 0)
    return step_prices[wanted.step] > wanted.price;
  return step_prices[wanted.step] > 0
         || !std::all_of (wanted.together.begin (), wanted.together.end (),
                          [&] (int web) { return is_short (web); });
}

bool
search::grant (const wish &wanted)
{
  const step &owner = function.steps[wanted.step];
  const place_set allowed
      = wanted.needs_short ? function.short_registers : ~place_set (0);
  if (!wanted.together.empty ()
      && !(relocate (wanted.together, allowed) && settle ()))
    return false;
  if (wanted.needs_short && !owner.may_vanish ())
    for (const operand &named : owner.operands)
      if (!is_short (named.web) && !has_moved (named.web)
          && !(relocate ({ named.web }, allowed) && settle ()))
        return false;
  if (wanted.together.empty () && owner.may_vanish ())
    return relocate ({ owner.operands[0].web }, allowed) && settle ();
  return true;
}

/* Moves all webs out of PLACES.  */
bool
search::vacate (place_set places)
{
  work += webs.size () / 4;
  for (size_t number = 0; number < webs.size (); number++)
    if (only (webs[number].at) & places)
      {
        if (has_moved (number))
          return false;
        evicted.push_back (number);
      }
  return settle () && !(used & places);
}

/* Moves all webs at FROM to an unused place, if that makes the frame
   cheaper.  */
void
search::exchange_for_unused (place from)
{
  const place_set others = used & ~only (from);
  if (measures.price_of_frame (others) == frame_price)
    return;
  std::vector<int> group;
  place_set allowed = ~used, better = 0;
  for (size_t number = 0; number < webs.size (); number++)
    if (webs[number].at == from)
      {
        group.push_back (number);
        allowed &= webs[number].allowed;
      }
  work += webs.size () / 4;
  for_each_place (allowed, [&] (place each) {
    if (measures.price_of_frame (others | only (each)) < frame_price)
      better |= only (each);
  });
  if (!better)
    return;
  begin (0);
  conclude (relocate (group, only (__builtin_ctzll (better))) && settle ());
}

/* Tries to do without each place that makes the frame dearer.  */
void
search::shrink_frame ()
{
  const auto try_without = [&] (place_set places) {
    if (measures.price_of_frame (used & ~places) < frame_price)
      {
        begin (per_byte);
        conclude (vacate (places));
      }
  };
  try_without (function.slots);
  for_each_place (used & ~function.slots, [&] (place each) {
    try_without (only (each));
    if (tenants[each])
      exchange_for_unused (each);
  });
}

void
search::improve (int rounds, int first_web)
{
  std::vector<const wish *> wishes;
  for (const wish &each : liked.wishes)
    for (const operand &named : function.steps[each.step].operands)
      if (named.web >= first_web)
        {
          wishes.push_back (&each);
          break;
        }

  const long budget = work + rounds * work_per_step * function.steps.size ();
  for (int round = 0; round < rounds && work < budget; round++)
    {
      for (const wish *each : wishes)
        if (work < budget && is_open (*each))
          {
            begin (round == 0 ? 0 : per_byte << round % 3);
            conclude (grant (*each));
          }
      shrink_frame ();
    }
}

void
search::send_home ()
{
  is_homeward = true;
  const long budget = work + 4 * work_per_step * function.steps.size ();
  for (int round = 0; round < 3; round++)
    for (size_t number = 0; number < webs.size () && work < budget; number++)
      if (const web &stray = webs[number];
          stray.at != stray.home && !stray.is_bridge)
        {
          begin (0);
          drags_ties = round != 1;
          conclude (relocate ({ int (number) }, only (stray.home))
                    && settle ());
        }
  is_homeward = false;
}

/* The steps that would be shorter if an operand were in a short register.  */
std::vector<int>
search::steps_that_stay_wide ()
{
  std::vector<int> wide;
  for (const wish &each : liked.wishes)
    if (each.needs_short && is_open (each)
        && function.steps[each.step].takes_stand_ins
        && (wide.empty () || wide.back () != each.step))
      wide.push_back (each.step);
  return wide;
}

} // namespace

int
choose_places (code &function, yardstick &measures, const search_limits &limits)
{
  price_list prices (function, measures);
  const auto prepare = [&] (int first_step) {
    number_values (function);
    offer_bridges (function, first_step);
    number_values (function);
    return search (function, measures, prices);
  };

  search whole = prepare (0);
  whole.improve (limits.rounds, 0);
  if (!limits.is_restless)
    whole.send_home ();
  if (!limits.may_split)
    return whole.gain ();

  const int first_step = function.steps.size (),
            first_web = function.webs.size ();
  offer_stand_ins (function, whole.steps_that_stay_wide ());
  if (int (function.webs.size ()) == first_web)
    return whole.gain ();
  search split = prepare (first_step);
  split.improve (limits.rounds, first_web);
  if (!limits.is_restless)
    split.send_home ();
  return whole.gain () + split.gain ();
}

} // namespace peepx::registers
