#include "link/place/last-calls.h"

#include "link/place/jumps.h"
#include "outline/machine/search/body-text.h"
#include "outline/machine/search/body.h"
#include "outline/machine/shorten/tail-calls.h"

namespace peepx::link
{
namespace
{

void
run_on_into_callees (image &whole, plan &places, const survey &found)
{
  const std::vector<std::optional<piece_id>> successors = places.successors ();
  for (const last_call &call : found.last_calls)
    {
      const machine::routine &body = whole.code.routines[call.owner];
      if (!call.may_run_on || !body.ends_in_sibcall
          || successors[call.at.piece] != call.to->piece
          || !machine::literals_of (whole.code, body).empty ())
        continue;
      const machine::operation &op
          = whole.code.operation_of (body.code[call.index]);
      const std::string name
          = op.body ? body_name (resolve_body (whole.code, *op.body))
                    : std::string (named_callee (op).value ());
      const transfer_forms forms = forms_of (
          whole.processor, whole.target_of (call.owner), op.code, true);
      revise (whole, call, { machine::with_name (forms.run_on, name), 0 });
      places.joints.emplace_back (call.at.piece, call.to->piece);
    }
}

} // namespace

void
skip_forwarding_bodies (image &whole)
{
  for (machine::routine &body : whole.code.routines)
    if (body.abi && body.code.size () == 2
        && whole.code.operation_of (body.code[0]).body
        && machine::short_sibcall_saving (whole.code, body) > 0)
      machine::end_in_sibcall (whole.code, body);
}

unsigned
make_last_calls_jumps (image &whole, plan &places, const survey &found,
                       int margin)
{
  const std::vector<int> savings = expected_savings (places, found, margin);
  const std::vector<int64_t> addresses = places.addresses (savings);
  std::map<routine_id, bool> reaches;
  for (const last_call &call : found.last_calls)
    {
      bool &all = reaches.try_emplace (call.owner, true).first->second;
      if (call.is_indirect)
        continue;
      /* The places were measured before their pieces lost those savings.  */
      const auto span = [&] (const point &from, const point &to) {
        return addresses[to.piece] + to.high - addresses[from.piece]
               - std::max (from.low - savings[from.piece], 0);
      };
      all = all && call.to
            && std::max (span (call.at, *call.to), span (*call.to, call.at))
                       + margin
                   <= whole.target_of (call.owner).short_jump_reach;
    }
  unsigned count = 0;
  for (const auto &[id, is_near] : reaches)
    if (machine::routine &owner = whole.code.routines[id];
        is_near && owner.origin)
      count += machine::make_tail_calls (
                   whole.code, id,
                   [] (routine_id, const machine::operation &) { return true; },
                   [] { return true; })
               > 0;
    else if (is_near)
      {
        const machine::snippet &call
            = whole.code.operation_of (owner.code.end ()[-2]).code;
        whole.target_of (id).sibcalls[call.text]
            = *whole.target_of (id).as_short_sibcall (call);
        machine::end_in_sibcall (whole.code, owner);
        count++;
      }
  run_on_into_callees (whole, places, found);
  return count;
}

} // namespace peepx::link
