#include "support/gcc.h"

#include "outline/gimple/search/runs.h"

namespace peepx::outline
{
namespace
{

/* The output of the copy before COPY that it passes as FORMAL, if any.  */
std::optional<unsigned>
carried_output (const listing &code, const plan &possible,
                const parameter &formal, unsigned copy)
{
  const argument &passed = formal.arguments[copy];
  const position before = possible.starts[copy - 1];
  for (unsigned i = 0; i < possible.outputs.size (); i++)
    if (passed.base == code[before + possible.outputs[i]].result
        && passed.offset == 0)
      return i;
  return {};
}

/* The link by which COPY leaves its run early, if there is one.  */
const link *
side_exit (const listing &code, const plan &possible, unsigned copy)
{
  if (possible.exits.size () < 2)
    return nullptr;
  const exit_edge side = possible.exits[0][0];
  return &code.links_of (possible.starts[copy] + side.offset)[side.choice];
}

/* Whether COPY and the one before it leave early for one place, each with the
   same values or with its own outputs.  Adds to HANDED_OUT the outputs of the
   one before that serve for nothing else.  */
bool
leaves_like_last (const listing &code, const plan &possible, unsigned copy,
                  std::vector<position> &handed_out)
{
  const link *before = side_exit (code, possible, copy - 1);
  const link *now = side_exit (code, possible, copy);
  if (!now || before->arrival == now->arrival)
    return true;
  if (before->to != now->to)
    return false;
  for (auto at = gsi_start_nonvirtual_phis (now->arc->dest); !gsi_end_p (at);
       gsi_next_nonvirtual_phi (&at))
    {
      tree earlier = PHI_ARG_DEF_FROM_EDGE (at.phi (), before->arc);
      tree later = PHI_ARG_DEF_FROM_EDGE (at.phi (), now->arc);
      if (operand_equal_p (earlier, later, 0))
        continue;
      const auto output = std::find_if (
          possible.outputs.begin (), possible.outputs.end (),
          [&] (position offset) {
            return code[possible.starts[copy - 1] + offset].result == earlier
                   && code[possible.starts[copy] + offset].result == later;
          });
      if (output == possible.outputs.end () || !has_single_use (earlier))
        return false;
      handed_out.push_back (*output);
    }
  return true;
}

/* Whether control flows through COPY and the one before it as it would through
   two turns of a loop.  */
bool
flows_on (const listing &code, const plan &possible, unsigned copy)
{
  const position before = possible.starts[copy - 1];
  const position start = possible.starts[copy];
  if (start != before + possible.length || !possible.fits[copy]
      || !possible.fits[copy - 1])
    return false;
  std::vector<position> handed_out;
  if (!leaves_like_last (code, possible, copy, handed_out))
    return false;
  return std::all_of (
      possible.outputs.begin (), possible.outputs.end (),
      [&] (position offset) {
        const entry &output = code[before + offset];
        return std::count (handed_out.begin (), handed_out.end (), offset)
               || (output.first_use >= before
                   && output.last_use < start + possible.length);
      });
}

/* Whether COPY passes what the one before it does, or that one's outputs: a
   loop has only one call.  */
bool
passes_alike (const listing &code, const plan &possible, unsigned copy)
{
  for (const parameter &formal : possible.parameters)
    {
      if (formal.in_table)
        continue;
      const argument &now = formal.arguments[copy];
      const argument &before = formal.arguments[copy - 1];
      if (carried_output (code, possible, formal, copy) != formal.carries
          || (!formal.carries
              && (now.number != before.number || now.offset != before.offset)))
        return false;
    }
  return true;
}

} // namespace

/* Which outputs are carried is settled by the first two copies that follow one
   another.  It then holds for all runs, since the plan has one list of
   parameters.  */
unsigned
find_runs (const listing &code, plan &possible, unsigned min_copies)
{
  const unsigned copies = possible.starts.size ();
  possible.continues_run.assign (copies, false);
  /* The last exit must lead on to the next copy.  A handler would have to know
     the turn.  */
  if (copies < min_copies || possible.has_handlers || possible.exits.empty ()
      || !possible.exits.back ().empty ())
    return 0;

  bool knows_carries = false;
  unsigned runs = 0;
  for (unsigned first = 0, end; first < copies; first = end)
    {
      for (end = first + 1; end < copies && flows_on (code, possible, end);
           end++)
        {
          if (!std::exchange (knows_carries, true))
            for (parameter &formal : possible.parameters)
              formal.carries = carried_output (code, possible, formal, end);
          if (!passes_alike (code, possible, end))
            break;
        }
      if (end - first < min_copies)
        continue;
      runs++;
      std::fill (possible.continues_run.begin () + first + 1,
                 possible.continues_run.begin () + end, true);
    }
  return runs;
}

} // namespace peepx::outline
