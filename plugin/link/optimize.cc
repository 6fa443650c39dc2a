#include "link/optimize.h"

#include "link/place/jumps.h"
#include "link/place/last-calls.h"
#include "link/place/literals.h"
#include "link/place/order.h"
#include "link/place/rewrite.h"
#include "outline/machine/code/assembly.h"
#include "outline/machine/search/search.h"
#include "outline/machine/shorten/near-branches.h"
#include "outline/machine/shorten/tail-calls.h"

namespace peepx::link
{
namespace
{

/* Returns whether it made a body.  */
bool
search (image &whole, unsigned rounds, const machine::nearness *near,
        bool stress)
{
  machine::search_settings settings;
  settings.rounds = rounds;
  settings.max_length = 256;
  settings.reorder_reach = 8;
  settings.prices.stress = stress;
  settings.prices.near = near;
  settings.prices.reaches_callees
      = std::any_of (whole.zones.begin (), whole.zones.end (),
                     [] (const zone &each) { return each.is_ordered; });
  const machine::hidden_wrappers spared (
      whole.code, [&] (routine_id id, const machine::operation &) {
        return whole.zones[whole.zone_of (id)].is_ordered;
      });
  settings.may_change
      = [] (routine_id, const machine::instruction &) { return true; };
  const size_t routines = whole.code.routines.size ();
  machine::outline_repeats (whole.code, settings);
  return whole.code.routines.size () > routines;
}

/* What pays even at the price of long calls is shared first, so that the order
   can serve it.  What pays only nearby then follows the order.  */
void
share_and_order (image &whole, plan &places, const request &asked)
{
  constexpr unsigned steps = 30, rounds = 5, near_rounds = 3;
  search (whole, rounds, nullptr, asked.stress);
  if (places.pieces.empty ())
    return;
  place_bodies (whole, places);
  improve_order (whole, places, steps);
  for (unsigned round = 0; round < near_rounds; round++)
    {
      const machine::nearness near = nearness_of (whole, places);
      if (!search (whole, 1, &near, asked.stress))
        break;
      place_bodies (whole, places);
    }
  skip_forwarding_bodies (whole);
  place_bodies (whole, places);
  improve_order (whole, places, 2 * steps);
}

} // namespace

linked_choice
optimize (inputs &files, linker &link, const trial_link &first,
          const std::set<std::string> &data_symbols, placing how,
          request &asked, const fs::path &work_folder)
{
  /* Our sizes are upper bounds, but for what the linker does to libraries.  */
  const int margin = how == placing::tight ? 4 : 300;
  const symbol_table symbols (files);
  std::vector<live_function> functions
      = live_functions (files, symbols, data_symbols, asked);
  const twin_map twins = fold_twins (files, symbols, functions);
  const script_editor scripts (first);
  const bool is_placed
      = how != placing::none
        && (first.default_script.empty () || !asked.lists_dependencies);
  image whole (files, symbols, first, functions, twins, data_symbols,
               is_placed ? &scripts : nullptr);
  plan places (whole, first);
  share_and_order (whole, places, asked);
  const size_t bodies = whole.code.routines.size () - whole.functions.size ();
  for (routine_id id = 0; id < whole.functions.size (); id++)
    machine::shorten_near_branches (whole.code, id, [] { return true; });
  survey found = measure (whole, places);
  for (transfer &call : found.transfers)
    call.ends_piece &= how == placing::tight;
  plan_relays (whole, places, found);
  const unsigned words = share_literals (whole, places, found, margin);
  unsigned shortened = shorten_transfers (whole, places, found, margin);
  shortened += make_last_calls_jumps (whole, places, found, margin);

  const rewritten made = rewrite (whole, places, scripts, work_folder);
  linked_choice result = { made.changes, {} };
  result.link = link.try_with (result.changes);
  if (!follows_plan (whole, places, made, result.link))
    throw refusal ("the linker has not followed the order that it was given");
  if (const std::optional<std::string> error = error_besides_size (result.link))
    throw refusal ("the linker refuses the new objects: " + *error);
  asked.remark_done ("among " + std::to_string (whole.functions.size ())
                     + " functions, made " + std::to_string (bodies)
                     + " bodies, folded " + std::to_string (twins.size ())
                     + " twins, shared " + std::to_string (words)
                     + " literals and shortened " + std::to_string (shortened)
                     + " calls and jumps");
  return result;
}

} // namespace peepx::link
