#include "link/calls/needs.h"

#include <utility>

#include "link/image/control-flow.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

using namespace machine;

/* Whether LINE may pass on an address, or lead to one.  */
bool
may_refer (std::string_view line)
{
  const std::string_view word = line.substr (0, line.find_first_of (" \t", 1));
  const bool is_label = word == line && !line.empty () && line.back () == ':';
  return !is_label
         && !is_one_of (word,
                        { "@", "#", "//", "\t@", "\t#", "\t//", "\t.type",
                          "\t.size", "\t.ascii", "\t.string", "\t.file" });
}

/* The words of the unit ID, but for the calls that its FUNCTIONS record.  */
std::unordered_set<std::string_view>
other_mentions (const image &whole, object_id id,
                const std::vector<routine_id> &functions)
{
  const std::string_view text = whole.files.objects[id].code.assembly;
  std::unordered_set<const char *> calls;
  for (routine_id each : functions)
    for (const instruction &insn : whole.code.routines[each].code)
      if (whole.callees.count (insn.operation))
        calls.insert (
            &text[whole.code.routines[each].origin->slots[insn.slot].begin]);
  std::unordered_set<std::string_view> found;
  bool is_in_debug_section = false;
  for (std::string_view line : lines_of (text))
    {
      if (begins_with (line, "\t.section\t") || line == "\t.text")
        is_in_debug_section = begins_with (line, "\t.section\t.debug_");
      if (!is_in_debug_section && !calls.count (line.data ())
          && may_refer (line))
        for (std::string_view word : words_in (line))
          found.insert (word);
    }
  return found;
}

/* By routine_id, whether nothing leads to it but recorded calls.  */
std::vector<bool>
find_closed (const image &whole, const script_editor &scripts)
{
  std::map<object_id, std::vector<routine_id>> by_object;
  for (routine_id id = 0; id < whole.functions.size (); id++)
    by_object[whole.functions[id].place.object].push_back (id);
  std::vector<bool> is_closed (whole.functions.size ());
  for (const auto &[object, functions] : by_object)
    {
      const std::unordered_set<std::string_view> mentioned
          = other_mentions (whole, object, functions);
      for (routine_id id : functions)
        {
          const definition &place = whole.functions[id].place;
          is_closed[id]
              = place.symbol->binding == STB_LOCAL
                && !mentioned.count (place.symbol->name)
                && whole.code.routines[id].origin->may_fold
                && !whole.code.routines[id].origin->has_unseen_callers
                && scripts.may_order (whole.zones[whole.zone_of (id)].taken_by)
                && begins_with (whole.files.objects[object]
                                    .elf.sections[place.section]
                                    .name,
                                ".text");
        }
    }
  return is_closed;
}

/* By instruction, the registers that FUNCTION itself goes on to read.  The
   record's own sets count all that the ABI preserves.  */
std::vector<register_set>
read_later (const program &unit, const routine &function)
{
  const control_flow flow (unit, function);
  std::vector<register_set> before (function.code.size ()), after = before;
  for (bool changed = true; std::exchange (changed, false);)
    for (size_t index = before.size (); index-- > 0;)
      {
        const instruction &insn = function.code[index];
        const operation &op = unit.operation_of (insn);
        for (uint32_t next : flow.successors[index])
          after[index] |= before[next];
        if (op.kind == flow::fence || insn.handled)
          after[index] = all_registers;
        const register_set live = (after[index] & ~op.kills) | op.uses;
        changed |= live != std::exchange (before[index], live);
      }
  return after;
}

struct call_site
{
  routine_id callee;
  /* What the caller needs itself, and what it has saved for its own callers. */
  register_set needed, saved;
};

std::vector<call_site>
sites_in (const image &whole, routine_id id, const std::vector<bool> &is_closed)
{
  const routine &function = whole.code.routines[id];
  std::vector<register_set> live;
  std::vector<call_site> sites;
  for (size_t index = 0; index < function.code.size (); index++)
    if (const std::optional<routine_id> callee
        = whole.function_called_by (function.code[index]);
        callee && is_closed[*callee])
      {
        if (live.empty ())
          live = read_later (whole.code, function);
        const frame_state &frame = whole.code.frame_of (function.code[index]);
        call_site site
            = { *callee,
                frame.opaque ? all_registers : live[index] | only (frame.base),
                0 };
        /* x86's tables go on calling a register saved after it is restored.  */
        if (whole.code.operation_of (function.code[index]).kind == flow::call)
          for (const auto &[regno, value] : frame.saved)
            if (value.where == saved_value::place::stack)
              site.saved |= only (regno);
        sites.push_back (site);
      }
  return sites;
}

} // namespace

std::vector<register_set>
needs_of_callers (const image &whole, const script_editor &scripts)
{
  const std::vector<bool> is_closed = find_closed (whole, scripts);
  std::vector<std::vector<call_site>> sites;
  std::vector<register_set> needs (is_closed.size (), all_registers);
  std::set<routine_id> pending;
  for (routine_id id = 0; id < is_closed.size (); id++)
    {
      sites.push_back (sites_in (whole, id, is_closed));
      for (const call_site &site : sites.back ())
        needs[site.callee] = high_registers;
      pending.insert (id);
    }
  while (!pending.empty ())
    {
      const routine_id id = pending.extract (pending.begin ()).value ();
      for (const call_site &site : sites[id])
        if (const register_set more
            = (site.needed | (needs[id] & ~site.saved)) & ~needs[site.callee])
          {
            needs[site.callee] |= more;
            pending.insert (site.callee);
          }
    }
  return needs;
}

} // namespace peepx::link
