#include "settings/inlining.h"

#include "support/environment.h"
#include "support/gate.h"
#include "support/new-function.h"
#include "support/self-contained.h"

namespace peepx::settings
{
namespace
{

/* A call costs about as much as this many statements.  */
constexpr long least_statements_to_call = 6;
/* Further copies of a function may fold away, but hardly more bytes.  */
constexpr long most_bytes_to_copy = 192;
constexpr int arguments_in_registers = 4;

/* Whether STMT may behave otherwise in another function's frame, or needs the
   constants that only a caller has.  */
bool
depends_on_inlining (const gimple *stmt)
{
  for (built_in_function code :
       { BUILT_IN_CONSTANT_P, BUILT_IN_OBJECT_SIZE, BUILT_IN_RETURN_ADDRESS,
         BUILT_IN_FRAME_ADDRESS, BUILT_IN_VA_ARG_PACK, BUILT_IN_ALLOCA })
    if (gimple_call_builtin_p (stmt, code))
      return true;
  return gimple_code (stmt) == GIMPLE_ASM;
}

/* Nothing if the choice for NODE is not ours to make.  */
std::optional<long>
statements_if_free (cgraph_node *node)
{
  tree decl = node->decl;
  /* Another unit's copy of a COMDAT function may be the one that is linked.  */
  if (!node->callers || !node->get_fun () || !node->get_fun ()->cfg
      || DECL_EXTERNAL (decl) || DECL_COMDAT (decl) || DECL_UNINLINABLE (decl)
      || DECL_DISREGARD_INLINE_LIMITS (decl) || chosen_section (node)
      || is_sealed (decl) || !pass_enabled (pass_id::settings, decl)
      || opt_for_fn (decl, flag_no_inline))
    return std::nullopt;
  long count = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, node->get_fun ())
    for (auto at = gsi_start_nondebug_after_labels_bb (block); !gsi_end_p (at);
         gsi_next_nondebug (&at), count++)
      if (depends_on_inlining (gsi_stmt (at)))
        return std::nullopt;
  return count;
}

long
count_calls_of (const cgraph_node *node)
{
  long count = 0;
  for (cgraph_edge *call = node->callers; call; call = call->next_caller)
    count++;
  return count;
}

/* Whether CHOICE for NODE could make a tail call need the stack: for the
   arguments of NODE, or for its variables in the caller's frame.  */
bool
may_spoil_tail_call (cgraph_node *node, call_choice choice)
{
  if (choice == call_choice::call)
    return list_length (DECL_ARGUMENTS (node->decl)) > arguments_in_registers;
  unsigned i;
  tree variable;
  FOR_EACH_LOCAL_DECL (node->get_fun (), i, variable)
    if (TREE_ADDRESSABLE (variable) && !TREE_STATIC (variable))
      return true;
  return false;
}

bool
is_kept_apart (const cgraph_node *node, const plan &planned)
{
  const auto choice = planned.calls.find (name_of (node->decl));
  return choice != planned.calls.end () && choice->second == call_choice::call
         && !TREE_PUBLIC (node->decl);
}

/* The one function that calls NODE, if only through others that PLANNED keeps
   apart, or null.  */
cgraph_node *
only_caller (cgraph_node *node, const plan &planned)
{
  std::set<cgraph_node *> seen = { node }, callers;
  for (std::vector<cgraph_node *> pending = { node }; !pending.empty ();)
    {
      cgraph_edge *call = pending.back ()->callers;
      for (pending.pop_back (); call; call = call->next_caller)
        if (cgraph_node *caller = call->caller->inlined_to
                                      ? call->caller->inlined_to
                                      : call->caller;
            !is_kept_apart (caller, planned))
          callers.insert (caller);
        else if (seen.insert (caller).second)
          pending.push_back (caller);
    }
  return callers.size () == 1 ? *callers.begin () : nullptr;
}

} // namespace

std::string
name_of (tree fndecl)
{
  return origin_of (targetm.strip_name_encoding (
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (fndecl))));
}

bool
is_sealed (tree fndecl)
{
  for (const char *name : { "naked", "interrupt", "isr", "signal" })
    if (lookup_attribute (name, DECL_ATTRIBUTES (fndecl))
        || lookup_attribute (name, TYPE_ATTRIBUTES (TREE_TYPE (fndecl))))
      return true;
  return why_self_contained (fndecl) || exempted (pass_id::settings, fndecl)
         || exempted (pass_id::outline_early, fndecl)
         || exempted (pass_id::outline_late, fndecl)
         || exempted (pass_id::outline_machine, fndecl);
}

source_calls::source_calls ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
      m_callers[name_of (node->decl)].insert (name_of (call->caller->decl));
}

name_set
source_calls::hosts (const std::string &function, const outcome &unit) const
{
  name_set seen = { function }, found;
  for (std::vector<std::string> pending = { function }; !pending.empty ();)
    {
      const auto callers = m_callers.find (pending.back ());
      pending.pop_back ();
      if (callers == m_callers.end ())
        continue;
      for (const std::string &caller : callers->second)
        if (unit.functions.count (caller))
          found.insert (caller);
        else if (seen.insert (caller).second)
          pending.push_back (caller);
    }
  return found;
}

/* GCC may have made a loop of the recursion, which must then stay one.  */
bool
source_calls::is_recursive (const std::string &function) const
{
  outcome itself;
  itself.functions[function] = {};
  return !hosts (function, itself).empty ();
}

std::vector<call_candidate>
source_calls::candidates (const outcome &plain) const
{
  /* By a guess at what is to be gained, negated.  */
  std::multimap<long, call_candidate> ranked;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      const std::optional<long> statements = statements_if_free (node);
      const std::string name = name_of (node->decl);
      const name_set users = hosts (name, plain);
      const long calls = count_calls_of (node);
      if (!statements || users.empty () || is_recursive (name)
          || plain.sealed.count (name)
          || std::any_of (users.begin (), users.end (), [&] (const auto &user) {
               return plain.sealed.count (user);
             }))
        continue;
      const bool is_local = !TREE_PUBLIC (node->decl) && !node->address_taken;
      if (plain.functions.count (name))
        {
          const long copied
              = plain.bytes_of (name) * (calls - is_local) / calls;
          if (copied * (is_local ? calls : 3) <= most_bytes_to_copy
              && !may_spoil_tail_call (node, call_choice::expand))
            ranked.insert ({ (copied - most_bytes_to_copy) / 2,
                             { name, call_choice::expand } });
        }
      else if (is_local && opt_for_fn (node->decl, optimize_size) > 1
               && !may_spoil_tail_call (node, call_choice::call)
               && *statements * calls >= least_statements_to_call
               && (users.size () == 1 || !flag_function_sections
                   || !is_firmware ()))
        ranked.insert ({ -*statements * calls, { name, call_choice::call } });
    }
  std::vector<call_candidate> best;
  for (const auto &[gain, candidate] : ranked)
    best.push_back (candidate);
  return best;
}

void
impose_choice (cgraph_node *node, call_choice choice)
{
  if (choice == call_choice::call)
    DECL_UNINLINABLE (node->decl) = 1;
  else
    DECL_DISREGARD_INLINE_LIMITS (node->decl) = 1;
}

void
place_with_callers (const plan &planned)
{
  if (planned.calls.empty () || !flag_function_sections || !is_firmware ())
    return;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (cgraph_node *caller
        = is_kept_apart (node, planned) ? only_caller (node, planned) : nullptr;
        caller && !caller->get_section () && !caller->get_comdat_group ())
      place_in_section (
          node, (caller->only_called_at_startup ? ".text.startup." : ".text.")
                    + std::string (
                        targetm.strip_name_encoding (caller->asm_name ())));
}

} // namespace peepx::settings
