/* The search works in rounds.  Each lays all routines end to end (stream.h) and
   has ../../repeats/ offer it runs of equal operations, most promising first.
   For each run it asks:

     shape.h   how much of the text can each convention hold?
     copy.h    which of the copies can do with that body?
     price.h   what would it save?

   and the best plan is carried out (body.h).  A site is an operation like any
   other, so the next round finds repeats that hold sites, and repeats between
   bodies.  That recovers much of what a greedy choice loses:

     f:  a b c d          f:  X c d         f:  Y
     g:  a b c d    =>    g:  X c d    =>   g:  Y          Y:  X c d
     h:  a b              h:  X             h:  X          X:  a b  */

#include "outline/machine/search/search.h"

#include "outline/machine/arrange/arrange.h"
#include "outline/machine/arrange/gather-frames.h"

namespace peepx::machine
{
namespace
{

class search_round : public repeats::client
{
public:
  search_round (program &unit, pricer &prices, const search_settings &settings)
      : unit (unit), text (unit), prices (prices), settings (settings)
  {
  }

  /* Returns whether it made a body.  */
  bool run ();

  benefit bound (position start, position length,
                 position copies) const override
  {
    return prices.bound (text, start, length, copies);
  }
  benefit evaluate (repeats::repeat &candidate) override;
  void accept (const repeats::repeat &, benefit) override;

private:
  void consider (const shape &form, const std::vector<position> &starts);

  program &unit;
  stream text;
  pricer &prices;
  const search_settings &settings;
  /* For the repeat that was evaluated last.  */
  plan best;
  /* Bodies whose last instructions have become a jump.  They are told only once
     the round is over, since its checks go by the code that it began with.  */
  std::vector<routine *> shortened;
};

bool
search_round::run ()
{
  const size_t routines = unit.routines.size ();
  repeats::limits bounds;
  bounds.max_length = settings.max_length;
  repeats::choose (text.symbols (), *this, bounds);
  text.store ();
  for (routine *body : shortened)
    end_in_sibcall (unit, *body);
  return unit.routines.size () > routines;
}

/* Makes a body of FORM the best plan, if it saves more than that does.  */
void
search_round::consider (const shape &form, const std::vector<position> &starts)
{
  if (bound (starts.front (), form.length, starts.size ()) <= best.saving)
    return;
  /* Groups that can share a body, in the order of their first copies.  The
     numbers of unwind states would not do for that: -g changes them.  */
  std::map<frame_id, size_t> group_numbers;
  std::vector<std::vector<usable_copy>> groups;
  for (position start : starts)
    if (const std::optional<usable_copy> copy = check_copy (text, form, start))
      {
        const auto [entry, is_new]
            = group_numbers.try_emplace (copy->unwinding, groups.size ());
        if (is_new)
          groups.emplace_back ();
        groups[entry->second].push_back (*copy);
      }
  for (std::vector<usable_copy> &group : groups)
    {
      drop_split_addresses (text, form, group);
      if (std::optional<plan> better
          = prices.price (text, form, group, best.saving))
        best = std::move (*better);
    }
}

/* The copies that the best plan leaves out are offered again later, and may
   then get a body of another convention.  */
benefit
search_round::evaluate (repeats::repeat &candidate)
{
  best = {};
  const position first = candidate.starts.front ();
  for (const convention *abi : text.target_at (first).conventions ())
    for (const shape &form :
         longest_shapes (text, first, candidate.length, *abi))
      consider (form, candidate.starts);
  if (best.saving <= 0)
    return 0;
  candidate.length = best.form.length;
  candidate.starts.clear ();
  for (const usable_copy &copy : best.copies)
    candidate.starts.push_back (copy.start);
  return best.saving;
}

void
search_round::accept (const repeats::repeat &, benefit)
{
  const position first = best.copies.front ().start;
  if (!settings.may_change (text.owner_id (first), text.at (first)))
    return;
  prices.commit (text, best);

  const routine_id id = unit.routines.size ();
  unit.routines.push_back (std::move (best.body));
  for (const usable_copy &copy : best.copies)
    {
      text.replace (copy.start, best.form.length,
                    make_site (text, best.form, copy, id));
      if (copy.is_suffix && best.form.abi->kind != convention::style::tail)
        shortened.push_back (&text.owner (copy.start));
    }
}

} // namespace

void
outline_repeats (program &unit, const search_settings &settings)
{
  pricer prices (unit, settings.prices);
  for (routine &function : unit.routines)
    gather_frame_code (unit, function);
  for (unsigned i = 0; i < settings.rounds; i++)
    {
      /* Each round's sites make new patterns worth bringing together.  */
      arrange_repeats (unit, settings.reorder_reach);
      if (!search_round (unit, prices, settings).run ())
        break;
    }
}

} // namespace peepx::machine
