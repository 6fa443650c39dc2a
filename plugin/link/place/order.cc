#include "link/place/order.h"

#include "link/place/annealing.h"
#include "link/place/jumps.h"

namespace peepx::link
{
namespace
{

/* Gains are in sixteenths of a byte.  */
constexpr int one_byte = 16;

/* Bodies and relays that come later will take some of the reach.  */
constexpr int safe_reach = transfer_forms::near_reach - 64;

/* Loads reach only forward, to a pool that follows both.  */
constexpr int literal_reach = 700;

/* What the callers in reach of one another gain, all told, by a near callee. */
constexpr int relay_worth = 6;

/* The sizes that the pieces are expected to have, and places in those.  */
class expectation
{
public:
  expectation (const plan &places, const survey &found)
      : places (places), savings (expected_savings (places, found))
  {
  }

  int size (piece_id id) const { return places.pieces[id].size - savings[id]; }
  int offset (const point &at) const
  {
    return int64_t (at.low + at.high) / 2 * size (at.piece)
           / std::max (places.pieces[at.piece].size, 1);
  }
  tie between (const point &from, const point &to, int reach, int gain) const
  {
    return { from.piece, to.piece, offset (from), offset (to), reach, gain };
  }

  const plan &places;
  const std::vector<int> savings;
};

void
tie_transfers (const expectation &sizes, const survey &found,
               std::vector<tie> &ties)
{
  std::map<std::pair<piece_id, int>, int> callers;
  std::vector<int64_t> zone_bytes (sizes.places.orders.size ());
  for (const std::vector<piece_id> &order : sizes.places.orders)
    for (piece_id id : order)
      zone_bytes[sizes.places.pieces[id].zone] += sizes.size (id);
  for (const transfer &call : found.transfers)
    if (call.to && !call.forms.near.empty ())
      callers[{ call.to->piece, call.to->low }]++;
  for (const transfer &call : found.transfers)
    {
      if (!call.to || call.forms.near.empty ())
        continue;
      /* Where a callee has many callers, those that are far share relays.  */
      const int64_t windows
          = 1
            + zone_bytes[sizes.places.pieces[call.at.piece].zone]
                  / (2 * safe_reach);
      const int64_t shared = relay_worth * one_byte * windows
                             / callers[{ call.to->piece, call.to->low }];
      const int gain = std::clamp<int64_t> (
          call.forms.relay.empty () ? INT_MAX : shared, 1, 2 * one_byte);
      ties.push_back (sizes.between (call.at, *call.to, safe_reach, gain));
      if (may_run_on (sizes.places, call))
        ties.push_back ({ call.at.piece, call.to->piece,
                          sizes.size (call.at.piece), 0, 0, 2 * one_byte });
    }
  /* The push and the pop go too, and a body may have counted on that.  */
  for (const last_call &call : found.last_calls)
    if (call.to)
      ties.push_back (
          sizes.between (call.at, *call.to, safe_reach - 200, 6 * one_byte));
  for (const last_call &call : found.last_calls)
    if (call.may_run_on)
      ties.push_back ({ call.at.piece, call.to->piece,
                        sizes.size (call.at.piece), 0, 0, 2 * one_byte });
  for (const foreign_call &call : found.foreign_calls)
    if (sizes.places.pieces[call.at.piece].zone
        == sizes.places.pieces[call.to.piece].zone)
      ties.push_back (
          sizes.between (call.at, call.to, safe_reach, 2 * one_byte));
}

/* N pieces that are all near save N - 1 words, which their ties divide.  */
void
tie_literals (const expectation &sizes, const survey &found,
              std::vector<tie> &ties)
{
  constexpr size_t most_partners = 6;
  std::map<std::pair<unsigned, std::string_view>, std::vector<point>> users;
  for (const literal_load &load : found.loads)
    if (std::vector<point> &own
        = users[{ sizes.places.pieces[load.at.piece].zone, load.identity }];
        own.empty () || own.back ().piece != load.at.piece)
      own.push_back (load.at);
  for (const auto &[value, points] : users)
    for (size_t i = 0; i < points.size (); i++)
      for (size_t j = i + 1; j < points.size () && j <= i + most_partners; j++)
        ties.push_back (sizes.between (
            points[i], points[j], literal_reach,
            8 * one_byte / std::min (points.size (), 2 * most_partners)));
}

} // namespace

void
place_bodies (const image &whole, plan &places)
{
  const std::vector<piece_id> added = places.update_bodies (whole);
  const survey found = measure (whole, places);
  const expectation sizes (places, found);
  std::vector<int64_t> addresses = places.addresses (sizes.savings);
  std::vector<std::vector<point>> sites (places.pieces.size ());
  for (const transfer &call : found.transfers)
    if (call.body && call.to && !call.forms.near.empty ())
      sites[call.to->piece].push_back (call.at);
  for (const last_call &call : found.last_calls)
    if (call.to && !whole.code.routines[call.owner].origin
        && addresses[call.to->piece] >= 0)
      sites[call.at.piece].push_back (*call.to);
  const std::vector<std::vector<int64_t>> gaps = places.gaps (sizes.savings);
  plan::insertions insertions;
  /* A body's sites are in older routines, which have their addresses.  */
  for (piece_id id : added)
    {
      const unsigned zone = places.pieces[id].zone;
      std::vector<int64_t> near;
      for (const point &at : sites[id])
        near.push_back (addresses[at.piece] + sizes.offset (at));
      std::sort (near.begin (), near.end ());
      /* One without short sites goes where it is in nobody's way.  */
      const size_t gap = near.empty ()
                             ? gaps[zone].size () - 1
                             : machine::best_gap (gaps[zone], near, safe_reach);
      addresses[id] = gaps[zone][gap];
      insertions[{ zone, gap }].push_back (id);
    }
  places.insert (insertions);
}

void
improve_order (const image &whole, plan &places, unsigned steps)
{
  /* Beyond this many pieces, each is moved less often.  */
  constexpr size_t many = 500, least_share = 20;
  const survey found = measure (whole, places);
  const expectation sizes (places, found);
  std::vector<tie> ties;
  tie_transfers (sizes, found, ties);
  tie_literals (sizes, found, ties);
  std::vector<int> expected;
  for (piece_id id = 0; id < places.pieces.size (); id++)
    expected.push_back (std::max (sizes.size (id), 1));
  std::vector<std::vector<tie>> by_zone (places.orders.size ());
  for (const tie &each : ties)
    by_zone[places.pieces[each.from].zone].push_back (each);
  for (unsigned zone = 0; zone < places.orders.size (); zone++)
    {
      const size_t count = places.orders[zone].size ();
      anneal (places.orders[zone], expected, by_zone[zone],
              { places.pinned[zone],
                steps * std::max (std::min (count, many), count / least_share),
                count <= 4 * many ? 3 * one_byte : one_byte / 2 });
    }
}

machine::nearness
nearness_of (image &whole, plan &places)
{
  const survey found = measure (whole, places);
  const expectation sizes (places, found);
  const std::vector<int64_t> addresses = places.addresses (sizes.savings);
  machine::nearness near;
  near.reach = safe_reach;
  for (const std::optional<point> &start : found.starts)
    near.addresses.push_back (
        start ? std::optional (addresses[start->piece] + sizes.offset (*start))
              : std::nullopt);
  for (const std::vector<int64_t> &gaps : places.gaps (sizes.savings))
    near.gaps.insert (near.gaps.end (), gaps.begin (), gaps.end ());
  near.has_short_form
      = [processor = whole.processor,
         known = std::map<const machine::call_sequence *, bool> ()] (
            const machine::target &target, const machine::convention &abi,
            const machine::call_sequence &site) mutable {
          const auto [entry, is_new] = known.try_emplace (&site);
          if (is_new)
            entry->second
                = !forms_of (processor, target, site.code,
                             abi.kind == machine::convention::style::tail)
                       .near.empty ();
          return entry->second;
        };
  const std::vector<int> savings = savings_by_form (places, found);
  for (size_t i = 0; i < savings.size (); i++)
    whole.code.routines[found.transfers[i].owner]
        .code[found.transfers[i].index]
        .shrinkage
        = std::min (savings[i], transfer_forms::near_bytes);
  return near;
}

} // namespace peepx::link
