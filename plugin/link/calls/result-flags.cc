/* One fact is followed through all routines: that the flags are those of the
   result register.  It is first assumed everywhere, and then withdrawn until
   what is left holds, so recursion and loops need no care.  */

#include "link/calls/result-flags.h"

#include <utility>

#include "link/image/control-flow.h"
#include "link/objects/processor.h"
#include "link/objects/thumb-text.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

using namespace machine;

/* Whether the fact holds at some point: never, if it did where the routine was
   entered, or always.  */
enum class fact : uint8_t
{
  never,
  as_on_entry,
  always
};

fact
followed_by (fact first, fact second)
{
  return second == fact::as_on_entry ? first : second;
}

class flag_analysis
{
public:
  explicit flag_analysis (const image &whole);

  /* By instruction, the fact just before it.  */
  std::vector<fact> facts_in (routine_id id) const;

private:
  bool shows_all_exits (routine_id id) const;
  std::optional<routine_id> callee_of (const instruction &) const;
  fact effect_of (const instruction &) const;
  fact at_exits (routine_id id) const;

  const image &whole;
  /* By operation_id, for each of its lines.  */
  std::vector<std::vector<flag_effect>> effects;
  /* These are by routine_id.  A summary is the fact when it has returned.  */
  std::vector<control_flow> flows;
  std::vector<fact> summaries;
};

flag_analysis::flag_analysis (const image &whole)
    : whole (whole), summaries (whole.code.routines.size (), fact::always)
{
  for (const operation &op : whole.code.operations)
    {
      effects.emplace_back ();
      for (std::string_view line : lines_of (op.code.text))
        effects.back ().push_back (
            effect_on_result_flags (line, op.kind == flow::branch));
    }
  std::vector<std::set<routine_id>> callers (summaries.size ());
  std::set<routine_id> pending;
  for (routine_id id = 0; id < summaries.size (); id++)
    {
      for (const instruction &insn : whole.code.routines[id].code)
        if (const std::optional<routine_id> callee = callee_of (insn))
          callers[*callee].insert (id);
      flows.emplace_back (whole.code, whole.code.routines[id]);
      if (shows_all_exits (id))
        pending.insert (id);
      else
        summaries[id] = fact::never;
    }
  while (!pending.empty ())
    if (const routine_id id = pending.extract (pending.begin ()).value ();
        summaries[id] != fact::never)
      if (const fact found = at_exits (id); found < summaries[id])
        {
          summaries[id] = found;
          pending.insert (callers[id].begin (), callers[id].end ());
        }
}

/* A fence has no text in the record.  A veneer on the way to a body could
   overwrite the flags.  */
bool
flag_analysis::shows_all_exits (routine_id id) const
{
  const routine &owner = whole.code.routines[id];
  if (!whole.is_within (std::nullopt, whole.zone_of (id),
                        transfer_forms::middle_reach))
    return false;
  if (!owner.origin)
    return true;
  const std::string_view text
      = whole.files.objects[image::object_of (owner)].code.assembly;
  size_t begin = owner.origin->begin;
  const auto is_harmless = [&] (size_t end) {
    const std::vector<std::string_view> lines
        = lines_of (text.substr (begin, end - begin));
    return std::none_of (lines.begin (), lines.end (), may_leave_function);
  };
  for (const text_slot &slot : owner.origin->slots)
    {
      if (!is_harmless (slot.begin))
        return false;
      begin = slot.end;
    }
  return owner.origin->may_fold && is_harmless (owner.origin->end);
}

std::optional<routine_id>
flag_analysis::callee_of (const instruction &insn) const
{
  if (const std::optional<routine_id> body
      = whole.code.operation_of (insn).body)
    return resolve_body (whole.code, *body);
  return whole.function_called_by (insn);
}

/* The fact after INSN, as that of a routine of one instruction.  */
fact
flag_analysis::effect_of (const instruction &insn) const
{
  const operation &op = whole.code.operation_of (insn);
  fact found = op.kind == flow::fence ? fact::never : fact::as_on_entry;
  for (flag_effect line : effects[insn.operation])
    if (line == flag_effect::transfers)
      {
        const std::optional<routine_id> callee = callee_of (insn);
        found = followed_by (op.body ? found : fact::never,
                             callee ? summaries[*callee] : fact::never);
      }
    else if (line != flag_effect::none)
      found = line == flag_effect::sets ? fact::always : fact::never;
  return found;
}

std::vector<fact>
flag_analysis::facts_in (routine_id id) const
{
  const routine &owner = whole.code.routines[id];
  std::vector<fact> facts (owner.code.size (), fact::always);
  facts[0] = fact::as_on_entry;
  for (bool changed = true; std::exchange (changed, false);)
    for (uint32_t index = 0; index < facts.size (); index++)
      {
        const fact after
            = followed_by (facts[index], effect_of (owner.code[index]));
        for (uint32_t next : flows[id].successors[index])
          if (after < facts[next])
            {
              facts[next] = after;
              changed |= next <= index;
            }
      }
  return facts;
}

/* What a convention adds to a body changes neither the result nor the flags. */
fact
flag_analysis::at_exits (routine_id id) const
{
  const routine &owner = whole.code.routines[id];
  const std::vector<fact> facts = facts_in (id);
  fact found = owner.origin ? fact::always : facts.back ();
  for (uint32_t index = 0; index < facts.size (); index++)
    if (whole.code.operation_of (owner.code[index]).kind == flow::exit)
      found = std::min (
          found, followed_by (facts[index], effect_of (owner.code[index])));
  return found;
}

} // namespace

unsigned
drop_result_tests (image &whole)
{
  /* Thumb-2 has a branch on zero.  */
  if (whole.processor != EM_ARM
      || std::all_of (
          whole.code.domains.begin (), whole.code.domains.end (),
          [] (const domain &each) { return each.machine->has_near_branches; }))
    return 0;
  const flag_analysis flags (whole);
  unsigned dropped = 0;
  for (routine_id id = 0; id < whole.code.routines.size (); id++)
    {
      routine &owner = whole.code.routines[id];
      if (owner.origin && !owner.may_shorten)
        continue;
      const std::vector<fact> facts = flags.facts_in (id);
      for (uint32_t index = 0; index < facts.size (); index++)
        {
          instruction &insn = owner.code[index];
          /* Another branch may go on to use the other flags of the test.  */
          if (facts[index] != fact::always || insn.joined
              || whole.code.operation_of (insn).kind != flow::branch
              || owner.code[index + 1].live & flags_register)
            continue;
          operation op = whole.code.operation_of (insn);
          const std::optional<snippet> shorter = without_result_test (op.code);
          if (!shorter)
            continue;
          op.code = *shorter;
          op.uses |= flags_register;
          insn.operation = whole.code.intern (owner.domain, std::move (op));
          if (owner.origin)
            owner.origin->is_revised = true;
          dropped++;
        }
    }
  return dropped;
}

} // namespace peepx::link
