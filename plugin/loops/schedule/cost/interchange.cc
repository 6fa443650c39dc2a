#include "loops/schedule/cost/interchange.h"

#include "loops/schedule/cost/vectorizer.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

bool
is_run (const step &one)
{
  return std::holds_alternative<run_step> (one.action);
}

/* How many accesses of BODY skip cells along COUNTER.  */
unsigned
strided_accesses (const loop_body &body, symbol counter)
{
  unsigned count = 0;
  auto add = [&] (const address &place) {
    count
        += place.changes_row (counter)
           || std::abs (place.offset ().slope (counter)) > place.element_bytes;
  };
  for (const loop_body::value &own : body.values)
    if (own.place)
      add (*own.place);
  for (const loop_body::store &made : body.stores)
    add (made.place);
  return count;
}

/* GCC cannot take apart a subscript such as i * n + j.  It needs constant
   strides in the stores, and in the loads too if the loop over INNER is a sum.
 */
bool
is_analyzable (const loop_body &body, symbol inner)
{
  bool has_sum = false;
  for (const loop_body::store &made : body.stores)
    {
      if (made.is_guarded || made.place.parts.size () > 1
          || may_meet_another (body, made.place))
        return false;
      has_sum |= !made.place.moves_with (inner);
    }
  return std::none_of (
      body.values.begin (), body.values.end (),
      [&] (const loop_body::value &own) {
        return own.place
               && (own.carried_from ? own.place->moves_with (inner)
                                    : has_sum && own.place->parts.size () > 1);
      });
}

/* The one loop inside OUTER, if the two are within GCC's reach, and its body.
 */
std::optional<std::pair<code::const_iterator, loop_body>>
inner_loop_of (const scop &model, const loop_step &outer)
{
  const code &steps = outer.body;
  const auto found = std::find_if_not (steps.begin (), steps.end (), is_run);
  if (!model.assumed.disjoint.empty () || found == steps.end ()
      || !std::all_of (found + 1, steps.end (), is_run))
    return std::nullopt;
  const auto *inner = std::get_if<loop_step> (&found->action);
  if (!inner || inner->low.mentions (outer.counter)
      || inner->high.mentions (outer.counter)
      || !std::all_of (inner->body.begin (), inner->body.end (), is_run))
    return std::nullopt;
  std::vector<instance> instances;
  for (const step &one : inner->body)
    instances.push_back (instance_of (std::get<run_step> (one.action), {}));
  loop_body body = body_of (model, instances, inner->counter);
  if (!is_analyzable (body, inner->counter))
    return std::nullopt;
  return std::pair (found, std::move (body));
}

} // namespace

bool
is_jammed (const scop &model, const loop_step &outer)
{
  const auto inside = inner_loop_of (model, outer);
  return inside && outer.body.size () == 1
         && std::none_of (inside->second.stores.begin (),
                          inside->second.stores.end (),
                          [&] (const loop_body::store &made) {
                            return made.place.moves_with (outer.counter);
                          });
}

std::optional<code>
interchanged (const scop &model, const loop_step &outer)
{
  const auto inside = inner_loop_of (model, outer);
  if (!inside)
    return std::nullopt;
  const auto &[found, body] = *inside;
  const auto *inner = &std::get<loop_step> (found->action);
  if (strided_accesses (body, outer.counter)
      >= strided_accesses (body, inner->counter))
    return std::nullopt;

  loop_step others = outer, now_inner = outer, now_outer = *inner;
  others.body.erase (others.body.begin () + (found - outer.body.begin ()));
  now_inner.body = inner->body;
  others.kind = now_inner.kind = loop_kind::independent;
  now_outer.body = { { std::move (now_inner) } };
  code result = { { std::move (now_outer) } };
  if (!others.body.empty ())
    result.push_back ({ std::move (others) });
  return result;
}

} // namespace peepx::loops
