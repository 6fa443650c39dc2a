#include "support/gcc.h"

#include "outline/gimple/runs.h"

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

/* Whether control flows through COPY and the one before it as it would through
   two turns of a loop.  */
bool
flows_on (const listing &code, const plan &possible, unsigned copy)
{
  const position before = possible.starts[copy - 1];
  const position start = possible.starts[copy];
  if (start != before + possible.length || possible.savings[copy] == unfit
      || possible.savings[copy - 1] == unfit)
    return false;
  if (possible.exits.size () == 2)
    {
      const departure side = possible.exits[0][0];
      if (code.links_of (before + side.offset)[side.choice].arrival
          != code.links_of (start + side.offset)[side.choice].arrival)
        return false;
    }
  return std::all_of (possible.outputs.begin (), possible.outputs.end (),
                      [&] (position offset) {
                        const entry &output = code[before + offset];
                        return output.first_use >= before
                               && output.last_use < start + possible.length;
                      });
}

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

unsigned
find_runs (const listing &code, plan &possible, unsigned min_copies)
{
  const unsigned copies = possible.starts.size ();
  possible.continues_run.assign (copies, false);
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
