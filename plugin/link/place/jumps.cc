#include "link/place/jumps.h"

#include "outline/machine/code/time-budget.h"
#include "outline/machine/code/unwind.h"
#include "outline/machine/search/nearness.h"

namespace peepx::link
{
namespace
{

using namespace machine;

/* From the best to the worst.  */
enum class form : uint8_t
{
  run_on,
  near,
  relayed,
  /* Too far for us to be sure, but perhaps not for the linker.  */
  doubtful,
  far
};

/* Begins with each transfer in its best form, and makes worse those that do not
   reach, until all do.  */
class relaxation
{
public:
  relaxation (const plan &, const survey &, int margin);

  int saving (size_t index) const
  {
    const int bytes = transfers[index].code.bytes;
    return forms[index] == form::run_on    ? bytes
           : forms[index] <= form::relayed ? bytes - transfer_forms::near_bytes
                                           : 0;
  }
  int64_t address (piece_id piece, int offset) const;

  std::vector<form> forms;
  std::vector<int> piece_savings;
  std::vector<int64_t> addresses;

private:
  void lay_out ();
  int64_t distance (const transfer &, const point &to) const;
  bool holds (size_t index) const;

  const plan &places;
  const std::vector<transfer> &transfers;
  const int reach;
  /* By piece: its transfers, and the piece that follows it.  */
  std::vector<std::pair<size_t, size_t>> ranges;
  std::vector<std::optional<piece_id>> successors;
  /* For each transfer, what it and those before it in its piece save.  */
  std::vector<int> saved;
};

relaxation::relaxation (const plan &places, const survey &found, int margin)
    : forms (found.transfers.size ()), places (places),
      transfers (found.transfers), reach (transfer_forms::near_reach - margin),
      ranges (places.pieces.size ()), successors (places.successors ()),
      saved (transfers.size ())
{
  for (size_t i = transfers.size (); i-- > 0;)
    {
      auto &[first, end] = ranges[transfers[i].at.piece];
      first = i;
      end = std::max (end, i + 1);
    }
  for (bool changed = true; changed;)
    {
      lay_out ();
      changed = false;
      for (size_t i = 0; i < transfers.size (); i++)
        for (; !holds (i); changed = true)
          forms[i] = form (int (forms[i]) + 1);
    }
}

void
relaxation::lay_out ()
{
  piece_savings.assign (places.pieces.size (), 0);
  for (size_t i = 0; i < transfers.size (); i++)
    saved[i] = piece_savings[transfers[i].at.piece] += saving (i);
  addresses = places.addresses (piece_savings);
}

/* Of what lay at OFFSET before any transfer was shortened.  */
int64_t
relaxation::address (piece_id piece, int offset) const
{
  const auto first = transfers.begin () + ranges[piece].first;
  const auto after = std::partition_point (
      first, transfers.begin () + ranges[piece].second,
      [&] (const transfer &call) { return call.at.low < offset; });
  return addresses[piece] + offset
         - (after == first ? 0 : saved[after - transfers.begin () - 1]);
}

int64_t
relaxation::distance (const transfer &call, const point &to) const
{
  const int64_t from = address (call.at.piece, call.at.low),
                target = address (to.piece, to.low);
  return std::max (target + (to.high - to.low) - from,
                   from + (call.at.high - call.at.low) - target);
}

bool
relaxation::holds (size_t index) const
{
  const transfer &call = transfers[index];
  const auto is_within = [&] (const std::optional<point> &to, int bytes) {
    return !call.forms.near.empty () && to && distance (call, *to) <= bytes;
  };
  switch (forms[index])
    {
    case form::run_on:
      return may_run_on (places, call)
             && successors[call.at.piece] == call.to->piece;
    case form::near:
      return is_within (call.to, reach);
    case form::relayed:
      return call.relay && is_within (point{ *call.relay, 0, 0 }, reach);
    case form::doubtful:
      return is_within (call.to, reach + reach / 8);
    default:
      return true;
    }
}

/* The unwind state in which the target of CALL is entered.  */
frame_state
state_at_target (const image &whole, const transfer &call)
{
  const routine &owner = whole.code.routines[call.owner];
  const instruction &insn = owner.code[call.index];
  return whole.code.operation_of (insn).kind == flow::exit
             ? whole.code.frame_of (insn)
             : entry_frame (whole.code.target_of (owner));
}

std::string
target_name (const transfer &call)
{
  return call.body ? body_name (*call.body) : call.symbol;
}

/* Writes the relay OWN into the object of FIRST, one of its users.  */
void
write_relay (image &whole, const piece &own, const transfer &first)
{
  const target &machine = whole.target_of (first.owner);
  const std::string name = own.section.substr (1);
  std::string code = with_name (first.forms.relay, target_name (first));
  if (whole.files.objects[own.object].code.has_unwind_directives)
    code = "\t.cfi_startproc\n"
           + frame_directives (machine, entry_frame (machine),
                               state_at_target (whole, first),
                               machine.return_column)
                 .text
           + code + "\t.cfi_endproc\n";
  whole.appendices[own.object]
      += "\t.pushsection\t" + own.section + ",\"ax\",%progbits\n"
         + machine.section_directives + exported (name)
         + machine.symbol_directives + "\t.type\t" + name + ", %function\n"
         + name + ":\n" + code + "\t.size\t" + name + ", .-" + name
         + "\n\t.popsection\n";
}

/* Far transfers that could share a relay, with their addresses.  */
using relay_users = std::vector<std::pair<int64_t, transfer *>>;

std::vector<relay_users>
far_transfers (const image &whole, survey &found, const relaxation &relaxed)
{
  using key = std::tuple<unsigned, std::optional<routine_id>,
                         std::optional<definition>, bool>;
  std::map<key, relay_users> groups;
  for (size_t i = 0; i < found.transfers.size (); i++)
    {
      transfer &call = found.transfers[i];
      const routine &owner = whole.code.routines[call.owner];
      const frame_state state = state_at_target (whole, call);
      /* A relay would need an entry of its own in tables that take flash.  */
      const bool has_tables
          = whole.files.objects[image::object_of (owner)].code.has_eh_frame
            || whole.code.target_of (owner).tails_are_frameless;
      if (relaxed.forms[i] > form::near && !call.forms.relay.empty ()
          && !has_tables && !state.opaque)
        groups[{ whole.zone_of (call.owner), call.body, call.callee,
                 state.offset == 0 }]
            .emplace_back (relaxed.address (call.at.piece, call.at.low), &call);
    }
  std::vector<relay_users> all;
  for (auto &[target, users] : groups)
    {
      std::sort (users.begin (), users.end ());
      all.push_back (std::move (users));
    }
  return all;
}

} // namespace

bool
may_run_on (const plan &places, const transfer &call)
{
  return call.ends_piece && call.leaves && !call.forms.run_on.empty ()
         && call.to && call.to->high == 0 && call.to->piece != call.at.piece
         && places.pieces[call.to->piece].alignment <= 2;
}

std::vector<int>
savings_by_form (const plan &places, const survey &found)
{
  const relaxation relaxed (places, found, 0);
  std::vector<int> savings;
  for (size_t i = 0; i < found.transfers.size (); i++)
    savings.push_back (relaxed.saving (i));
  return savings;
}

std::vector<int>
expected_savings (const plan &places, const survey &found, int margin)
{
  return relaxation (places, found, margin).piece_savings;
}

/* From left to right, each relay goes as far on as its first user can reach. */
void
plan_relays (image &whole, plan &places, survey &found)
{
  constexpr size_t least_users = 3;
  /* Other relays and pools are still to come in between.  */
  constexpr int reach = transfer_forms::near_reach - 60;
  const relaxation relaxed (places, found, 0);
  const std::vector<std::vector<int64_t>> gaps
      = places.gaps (relaxed.piece_savings);
  plan::insertions added;
  for (const relay_users &users : far_transfers (whole, found, relaxed))
    for (auto first = users.begin (), end = first; first != users.end ();
         first = end)
      {
        const unsigned zone = whole.zone_of (first->second->owner);
        const auto gap
            = std::upper_bound (gaps[zone].begin () + 1, gaps[zone].end (),
                                first->first + reach)
              - 1;
        std::vector<transfer *> served;
        std::vector<int64_t> sites;
        time_bill time;
        for (end = first;
             end != users.end () && std::abs (end->first - *gap) <= reach;
             ++end)
          if (const routine &owner = whole.code.routines[end->second->owner];
              time.add (whole.code, owner, owner.code[end->second->index], 1))
            {
              served.push_back (end->second);
              sites.push_back (end->first);
            }
        if (served.size () < least_users)
          {
            end = first + 1;
            continue;
          }
        time.pay (whole.code);
        const piece_id relay = places.add (
            { image::object_of (whole.code.routines[served[0]->owner]),
              ".peepx.relay." + std::to_string (places.pieces.size ()), zone, 2,
              transfer_forms::middle_bytes });
        added[{ zone, best_gap (gaps[zone], sites, reach) }].push_back (relay);
        write_relay (whole, places.pieces[relay], *served[0]);
        for (transfer *call : served)
          call->relay = relay;
      }
  places.insert (added);
}

unsigned
shorten_transfers (image &whole, plan &places, const survey &found, int margin)
{
  const relaxation relaxed (places, found, margin);
  unsigned count = 0;
  for (size_t i = 0; i < found.transfers.size (); i++)
    {
      const transfer &call = found.transfers[i];
      const form chosen = relaxed.forms[i];
      const std::string &text = chosen == form::run_on    ? call.forms.run_on
                                : chosen <= form::relayed ? call.forms.near
                                                          : call.forms.middle;
      if (chosen == form::doubtful || text.empty ())
        continue;
      if (chosen == form::run_on)
        places.joints.emplace_back (call.at.piece, call.to->piece);
      revise (
          whole, call,
          { with_name (text, chosen == form::relayed
                                 ? places.pieces[*call.relay].section.substr (1)
                                 : target_name (call)),
            call.code.bytes - relaxed.saving (i) });
      count += chosen <= form::relayed;
    }
  return count;
}

} // namespace peepx::link
