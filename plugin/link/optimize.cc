#include "link/optimize.h"

#include "link/calls/result-flags.h"
#include "link/calls/saves.h"
#include "link/data/bases.h"
#include "link/data/constants.h"
#include "link/libraries/prune.h"
#include "link/place/jumps.h"
#include "link/place/last-calls.h"
#include "link/place/literals.h"
#include "link/place/order.h"
#include "link/place/padding.h"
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

/* How often each stage has fired, for the remark.  */
class tally
{
public:
  void add (const char *verb, size_t count, const char *what)
  {
    if (count > 0)
      text += std::string (", ") + verb + ' ' + std::to_string (count) + ' '
              + what;
  }

  std::string text;
};

void
shorten (image &whole, plan &places, const string_finder &strings, placing how,
         tally &done)
{
  /* Our sizes are upper bounds, but for what the linker does to libraries.  */
  const int margin = how == placing::tight ? 4 : 300;
  for (routine_id id = 0; id < whole.functions.size (); id++)
    machine::shorten_near_branches (whole.code, id, [] { return true; });
  done.add ("dropped", drop_result_tests (whole), "tests of results");
  survey found = measure (whole, places);
  for (transfer &call : found.transfers)
    call.ends_piece &= how == placing::tight;
  for (last_call &call : found.last_calls)
    call.may_run_on &= how == placing::tight;
  plan_relays (whole, places, found);
  done.add ("shared", share_literals (whole, places, found, strings, margin),
            "literals");
  const unsigned transfers = shorten_transfers (whole, places, found, margin);
  done.add ("shortened",
            transfers + make_last_calls_jumps (whole, places, found, margin),
            "calls and jumps");
}

std::set<piece_id>
pieces_of (const twin_map &twins, const plan &places)
{
  std::set<piece_id> found;
  for (const auto &[twin, kept] : twins)
    if (const auto own = places.piece_of (twin.object, twin.section))
      found.insert (*own);
  return found;
}

} // namespace

linked_choice
optimize (inputs &files, linker &link, const trial_link &first,
          const std::set<std::string> &data_symbols, placing how,
          request &asked, const fs::path &work_folder)
{
  const symbol_table symbols (files, first);
  std::vector<live_function> functions
      = live_functions (files, symbols, data_symbols, asked);
  const twin_map twins = fold_twins (files, symbols, functions);
  const script_editor scripts (first);
  const bool is_placed
      = how != placing::none
        && (first.default_script.empty () || !asked.lists_dependencies);
  image whole (files, symbols, first, functions, twins, data_symbols,
               is_placed ? &scripts : nullptr);
  tally done;
  done.add ("folded", twins.size (), "twins");
  separate_constants (whole);
  done.add ("merged", merge_constants (whole, scripts), "constants");
  const std::vector<fixed_distance> distances
      = how == placing::tight ? share_bases (whole, first)
                              : std::vector<fixed_distance> ();
  done.add ("gave a shared base to", distances.size (), "addresses");
  done.add ("stopped saving", drop_saves (whole, scripts), "registers");
  plan places (whole, first);
  share_and_order (whole, places, asked);
  done.add ("made", whole.code.routines.size () - whole.functions.size (),
            "bodies");
  shorten (whole, places, string_finder (whole, first, scripts), how, done);

  const rewritten made = rewrite (whole, places);
  if (how == placing::tight && whole.processor == EM_ARM)
    fill_padding (whole, places, made.objects,
                  may_collect_garbage (files) ? pieces_of (twins, places)
                                              : std::set<piece_id> ());
  linked_choice result = { files.substitute (made.paths, "new"), {} };
  write_order (whole, places, scripts, result.changes, work_folder);
  result.link = link.try_with (result.changes);
  if (!follows_plan (whole, places, made, result.link))
    throw refusal ("the linker has not followed the order that it was given");
  if (!keeps_distances (files, distances, result.link))
    throw refusal ("the linker has moved variables");
  if (const std::optional<std::string> error = error_besides_size (result.link))
    throw refusal ("the linker refuses the new objects: " + *error);
  asked.remark_done ("among " + std::to_string (whole.functions.size ())
                     + " functions" + done.text);
  return result;
}

} // namespace peepx::link
