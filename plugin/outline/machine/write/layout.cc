/* A body lies in the section of its users where it can; see
   sharing/sections.h.  Any other has a section of its own, so that it is
   dropped with its last user and keeps nothing alive.  If all users are in one
   COMDAT group, it joins that.  With other COMDAT users, other units are likely
   to have the same body: it is then COMDAT too and named by its content, unless
   the same text could mean something else there.  */

#include "outline/machine/write/layout.h"

#include "outline/machine/code/unwind.h"

namespace peepx::machine
{

layout::layout (const program &unit, host &compiler)
    : unit (unit), compiler (compiler), names (unit.routines.size ()),
      successors (unit.routines.size ()), chain_indices (unit.routines.size ())
{
  find_users ();
  form_chains ();
  groups.resize (chains.size ());
  for (size_t index = 0; index < chains.size (); index++)
    {
      if (group_of (index).empty ())
        for (routine_id id : chains[index])
          names[id] = compiler.seat_of (id) ? compiler.seat_of (id)->name
                                            : compiler.local_name ();
      place (index);
    }
  followers.resize (unit.routines.size ());
  for (size_t index = 0; index < clusters.size (); index++)
    followers[clusters[index].follows].push_back (index);
}

/* Whether the body ID, which jumps to NEXT, may lie just before it instead.  */
bool
layout::may_fall_through (routine_id id, routine_id next) const
{
  const routine &body = unit.routines[id];
  /* Whoever uses the next body would keep this one alive too.  */
  const bool holds_symbols = std::any_of (
      body.code.begin (), body.code.end () - 2, [&] (const instruction &insn) {
        return unit.operation_of (insn).names_symbol;
      });
  const std::optional<seat> assigned = compiler.seat_of (id);
  if ((body.separable && holds_symbols)
      || (assigned && assigned->section != compiler.seat_of (next)->section)
      || (compiler.bodies_begin_sections ()
          && !compiler.section_among (users[next])))
    return false;
  /* Its pool would be in the way, and the two must share an unwind entry.  */
  return !unit.target_of (body).is_checked_by_objtool
         && literals_of (unit, body).empty ()
         && unwind_class_of (unit, body)
                == unwind_class_of (unit, unit.routines[next]);
}

/* Of the bodies that jump to one, the oldest that can gets to precede it.  */
void
layout::form_chains ()
{
  std::vector<routine_id> bodies;
  for (routine_id id = 0; id < unit.routines.size (); id++)
    if (unit.routines[id].abi && resolve (id) == id)
      bodies.push_back (id);

  std::vector<bool> has_predecessor (unit.routines.size ());
  for (routine_id id : bodies)
    {
      if (!jump_target (unit, id))
        continue;
      const routine_id next = resolve (*jump_target (unit, id));
      if (has_predecessor[next] || !may_fall_through (id, next))
        continue;
      successors[id] = next;
      has_predecessor[next] = true;
    }

  for (routine_id first : bodies)
    if (!has_predecessor[first])
      {
        chains.emplace_back ();
        for (std::optional<routine_id> id = first; id; id = successors[*id])
          {
            chain_indices[*id] = chains.size () - 1;
            chains.back ().push_back (*id);
          }
      }
}

/* All that a chain's users rely on, or nothing if it is private to the unit.
   The linker takes any unit's chain of this content for any other's, so
   whatever is left out here must not matter.  */
std::optional<std::string>
layout::content_of (size_t chain_index)
{
  std::string content = unit.has_eh_frame ? "unwinds\n" : "";
  content += compiler.placement_content (users[chains[chain_index].back ()]);
  for (routine_id id : chains[chain_index])
    {
      const routine &body = unit.routines[id];
      const unwind_class kind = unwind_class_of (unit, body);
      content += kind.entry.before + kind.entry.after + "body\n"
                 + unit.target_of (body).symbol_directives;
      for (const body_line &line : lines_of_body (unit, body))
        {
          content += line.code.text
                     + spell_frame (unit.target_of (body), line.frame,
                                    kind.return_column);
          if (!line.insn)
            continue;
          const operation &op = unit.operation_of (*line.insn);
          if (op.names_local_symbol)
            return std::nullopt;
          content += op.literal.value_or ("");
          if (op.kind == flow::label || op.kind == flow::branch)
            content += std::to_string (line.insn->label) + '\n';
          if (!op.body
              || (line.insn == &body.code.end ()[-2] && falls_through (id)))
            continue;
          /* Another unit's chain would enter its own private body, which may
             differ.  */
          if (group_of (chain_indices[resolve (*op.body)]).empty ())
            return std::nullopt;
          content += name_of (*op.body) + '\n';
        }
    }
  return content;
}

/* The COMDAT group of a chain, which also names its bodies; or "".  */
const std::string &
layout::group_of (size_t chain_index)
{
  std::optional<std::string> &group = groups[chain_index];
  if (group)
    return *group;
  /* Chains that refer to one another cannot be named by their content.  */
  group = "";
  const chain &members = chains[chain_index];
  if (const routine &last = unit.routines[members.back ()];
      !last.comdat || !last.group.empty () || !compiler.may_use_comdat ())
    return *group;
  /* Two domains may have the same body, and only one can have the name.  */
  if (const std::optional<std::string> content = content_of (chain_index);
      content && contents.insert (*content).second)
    {
      group = compiler.content_name (*content);
      for (size_t i = 0; i < members.size (); i++)
        names[members[i]] = *group + (i ? '.' + std::to_string (i) : "");
    }
  return *group;
}

/* Notes that FUNCTION reaches the bodies that CALLER enters.  Functions come in
   order, so a body that has FUNCTION as its last user has been seen.  */
void
layout::add_user (routine_id function, const routine &caller)
{
  for (const instruction &insn : caller.code)
    if (const std::optional<routine_id> named = unit.operation_of (insn).body)
      if (const routine_id body = resolve (*named);
          users[body].empty () || users[body].back () != function)
        {
          users[body].push_back (function);
          add_user (function, unit.routines[body]);
        }
}

void
layout::find_users ()
{
  users.resize (unit.routines.size ());
  for (routine_id id = 0; id < unit.routines.size (); id++)
    if (unit.routines[id].origin)
      add_user (id, unit.routines[id]);
}

/* A cluster follows a function of its domain, where the assembler is set for
   the instructions that it holds.  Amid its users, more of them can reach it by
   a short call.  */
void
layout::place (size_t chain_index)
{
  const chain &members = chains[chain_index];
  const routine &last = unit.routines[members.back ()];
  const unwind_class kind = unwind_class_of (unit, last);
  if (const std::optional<seat> assigned = compiler.seat_of (members.back ()))
    return join (members, { kind,
                            {},
                            assigned->section,
                            assigned->comdat_group,
                            assigned->follows,
                            true });
  /* Whoever reaches one body of a chain runs on into the last.  */
  const user_list &callers = users[members.back ()];
  const std::optional<std::string> shared = compiler.section_among (callers);
  if (!shared)
    {
      clusters.push_back (
          { kind, members,
            compiler.separate_section (callers, names[members.front ()]),
            last.group.empty () ? *groups[chain_index] : last.group,
            callers[(callers.size () - 1) / 2],
            !groups[chain_index]->empty () });
      return;
    }
  join (members, { kind,
                   {},
                   *shared,
                   {},
                   last.separable ? callers.back ()
                                  : unit.domains[last.domain].last_function });
}

/* Adds MEMBERS to the cluster that is like SHARED.  */
void
layout::join (const chain &members, const cluster &shared)
{
  const auto [entry, is_new] = shared_clusters.try_emplace (
      { shared.section, shared.unwinding }, clusters.size ());
  if (is_new)
    clusters.push_back (shared);
  std::vector<routine_id> &bodies = clusters[entry->second].bodies;
  bodies.insert (bodies.end (), members.begin (), members.end ());
}

} // namespace peepx::machine
