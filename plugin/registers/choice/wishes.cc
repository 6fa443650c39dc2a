/* No rule here says what a target likes.  Each step is measured with made-up
   registers: all short and distinct, then with its result in the register of
   each input, and then with long ones.  */

#include "registers/choice/wishes.h"

#include <algorithm>
#include <array>

namespace peepx::registers
{
namespace
{

using trial_places = std::array<place, max_operands>;

class wish_finder
{
public:
  wish_finder (code &function, const conflict_graph &conflicts,
               price_list &prices)
      : function (function), conflicts (conflicts), prices (prices)
  {
    found.ties.resize (function.webs.size ());
    found.long_prices.resize (function.webs.size ());
  }

  preferences run ();

private:
  bool may_share (int one, int other) const;
  void add_tie (int one, int other, int worth);
  trial_places distinct_places (const step &, place_set wanted) const;
  void study_vanishing (int index);
  void study_length (int index);

  code &function;
  const conflict_graph &conflicts;
  price_list &prices;
  preferences found;
  /* By bridge, the web that it starts from.  */
  std::vector<int> heads;
};

bool
wish_finder::may_share (int one, int other) const
{
  return (function.webs[one].allowed & function.webs[other].allowed
          & ~only (nowhere))
         && !std::binary_search (conflicts[one].begin (), conflicts[one].end (),
                                 other);
}

void
wish_finder::add_tie (int one, int other, int worth)
{
  if (one == other)
    return;
  found.ties[one].push_back ({ other, worth });
  found.ties[other].push_back ({ one, worth });
}

/* A register for each operand, from WANTED as far as that is allowed.  */
trial_places
wish_finder::distinct_places (const step &studied, place_set wanted) const
{
  trial_places places;
  place_set taken = 0;
  for (size_t i = 0; i < studied.operands.size (); i++)
    {
      const operand &named = studied.operands[i];
      const place_set free = named.allowed & wanted & ~taken & ~function.slots;
      places[i] = free ? __builtin_ctzll (free) : function.webs[named.web].home;
      taken |= only (places[i]);
    }
  return places;
}

void
wish_finder::study_vanishing (int index)
{
  const step &studied = function.steps[index];
  const int to = studied.operands[0].web;
  for (int holder : studied.holders)
    {
      if (!may_share (to, holder))
        continue;
      wish shared = { index, 0, { to, holder }, false };
      if (const int head = heads[holder]; head >= 0)
        {
          if (!may_share (to, head) || !may_share (holder, head))
            continue;
          shared.together.push_back (head);
        }
      add_tie (to, holder, 2 * per_byte);
      /* Stand-ins have their copies for nothing until they move.  They move
         to shorten the steps that they serve.  */
      if (studied.does == action::new_copy)
        shared.price = -1, shared.needs_short = true;
      found.wishes.push_back (shared);
    }
}

void
wish_finder::study_length (int index)
{
  step &studied = function.steps[index];
  const std::vector<operand> &operands = studied.operands;
  const trial_places apart
      = distinct_places (studied, function.short_registers),
      far = distinct_places (studied, ~function.short_registers);
  const int price_apart = prices.price_at (studied, apart.data ());
  const size_t first_wish = found.wishes.size ();
  int best = price_apart, best_far = prices.price_at (studied, far.data ());
  if (best < best_far)
    found.wishes.push_back ({ index, best, {}, true });

  for (size_t to = 0; to < operands.size () && !studied.may_vanish (); to++)
    for (size_t from = 0; from < operands.size (); from++)
      if (operands[to].is_written && !operands[from].is_written
          && may_share (operands[to].web, operands[from].web))
        {
          const auto tied = [&] (trial_places places) {
            if (operands[to].allowed & only (places[from]))
              places[to] = places[from];
            else
              places[from] = places[to];
            return prices.price_at (studied, places.data ());
          };
          const int price = tied (apart);
          if (price >= price_apart)
            continue;
          const int price_far = tied (far);
          best = std::min (best, price);
          best_far = std::min (best_far, price_far);
          add_tie (operands[to].web, operands[from].web,
                   price_apart >= impossible ? impossible
                                             : price_apart - price);
          found.wishes.push_back ({ index,
                                    price,
                                    { operands[to].web, operands[from].web },
                                    price < price_far });
        }

  if (best >= best_far || found.wishes.size () == first_wish)
    return;
  found.sensitive_steps.push_back (index);
  for (const operand &named : operands)
    found.long_prices[named.web] += std::min (best_far - best, 8 * per_byte);
}

preferences
wish_finder::run ()
{
  heads.assign (function.webs.size (), -1);
  for (const step &each : function.steps)
    if (each.does == action::bridge_head)
      {
        heads[each.operands[0].web] = each.operands[1].web;
        add_tie (each.operands[0].web, each.operands[1].web, impossible);
      }
  for (size_t index = 0; index < function.steps.size (); index++)
    {
      const action does = function.steps[index].does;
      if (does == action::copy || does == action::constant
          || does == action::new_copy)
        study_vanishing (index);
      if (does == action::other || does == action::constant)
        study_length (index);
    }
  return std::move (found);
}

} // namespace

preferences
find_preferences (code &function, const conflict_graph &conflicts,
                  price_list &prices)
{
  return wish_finder (function, conflicts, prices).run ();
}

} // namespace peepx::registers
