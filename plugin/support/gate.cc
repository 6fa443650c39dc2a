#include "support/gate.h"

#include <fnmatch.h>

#include "support/attribute.h"
#include "support/options.h"
#include "support/policy.h"

namespace peepx
{
namespace
{

std::optional<optimization_level>
level_of (tree fndecl)
{
  const int level = opt_for_fn (fndecl, optimize);
  if (level == 0 || opt_for_fn (fndecl, optimize_debug))
    return std::nullopt;
  if (int size = opt_for_fn (fndecl, optimize_size))
    return size > 1 ? optimization_level::Oz : optimization_level::Os;
  return level == 1   ? optimization_level::O1
         : level == 2 ? optimization_level::O2
                      : optimization_level::O3;
}

bool
on_by_default (pass_id pass, optimization_level level)
{
  return std::any_of (default_levels.begin (), default_levels.end (),
                      [&] (const default_level &entry) {
                        return entry.pass == pass && entry.level == level;
                      });
}

bool
matches_exclude (const std::string &name)
{
  for (const std::string &glob : options ().excluded)
    if (fnmatch (glob.c_str (), name.c_str (), 0) == 0)
      return true;
  return false;
}

/* A clone such as f.part.0 answers to the name of its origin too.  */
bool
symbol_is_excluded (tree identifier)
{
  const std::string name
      = targetm.strip_name_encoding (IDENTIFIER_POINTER (identifier));
  return matches_exclude (name)
         || matches_exclude (name.substr (0, name.find ('.')));
}

/* A glob may leave out any of the leading folders.  */
bool
file_is_excluded (const char *path)
{
  for (const char *rest = path; rest; rest = strchr (rest, '/'))
    {
      if (matches_exclude (rest) || (*rest == '/' && matches_exclude (++rest)))
        return true;
    }
  return false;
}

/* The file given to the compiler that first read FNDECL.  */
const char *
unit_of (tree fndecl)
{
  if (!in_lto_p)
    return main_input_filename;
  const_tree unit = get_ultimate_context (fndecl);
  return unit && DECL_NAME (unit) ? IDENTIFIER_POINTER (DECL_NAME (unit))
                                  : nullptr;
}

bool
excluded (tree fndecl)
{
  if (options ().excluded.empty ())
    return false;
  return (DECL_NAME (fndecl) && symbol_is_excluded (DECL_NAME (fndecl)))
         /* One that is left only as the origin of inlined code may have none.
          */
         || ((cgraph_node::get (fndecl) || DECL_ASSEMBLER_NAME_SET_P (fndecl))
             && symbol_is_excluded (DECL_ASSEMBLER_NAME (fndecl)))
         || matches_exclude (lang_hooks.decl_printable_name (fndecl, 1))
         || file_is_excluded (DECL_SOURCE_FILE (fndecl))
         || file_is_excluded (unit_of (fndecl));
}

pass_set
exemptions_of (tree fndecl)
{
  return excluded (fndecl) ? pass_set ().set ()
                           : passes_off_by_attribute (fndecl);
}

using exempt_scopes = std::unordered_map<tree, pass_set>;

/* Notes each scope from SCOPE inwards that lies in an exempt function.  OFF
   holds for the one around it.  */
void
find_exempt_scopes (tree scope, pass_set off, exempt_scopes &found)
{
  if (tree origin = inlined_function_outer_scope_p (scope)
                        ? block_ultimate_origin (scope)
                        : NULL_TREE;
      origin && TREE_CODE (origin) == FUNCTION_DECL)
    off |= exemptions_of (origin);
  if (off.any ())
    found[scope] = off;
  for (tree inner = BLOCK_SUBBLOCKS (scope); inner; inner = BLOCK_CHAIN (inner))
    find_exempt_scopes (inner, off, found);
}

} // namespace

void
inherit_exemptions (function *fn)
{
  if (!(fn->curr_properties & PROP_ssa))
    return;
  exempt_scopes scopes;
  find_exempt_scopes (DECL_INITIAL (fn->decl), {}, scopes);
  if (scopes.empty ())
    return;
  /* -g keeps scopes that hold no code, so only statements count.  */
  pass_set off;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_nondebug_after_labels_bb (block); !gsi_end_p (at);
         gsi_next_nondebug (&at))
      if (const auto scope = scopes.find (gimple_block (gsi_stmt (at)));
          scope != scopes.end ())
        off |= scope->second;
  add_off_attribute (fn->decl, off);
}

bool
exempted (pass_id pass, tree fndecl)
{
  return contains (exemptions_of (fndecl), pass);
}

bool
pass_enabled (pass_id pass, tree fndecl)
{
  const std::optional<optimization_level> level = level_of (fndecl);
  if (!level || seen_error () || contains (options ().disabled, pass))
    return false;
  return (contains (options ().enabled, pass) || on_by_default (pass, *level))
         && !exempted (pass, fndecl);
}

void
mark_excluded_functions ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (excluded (node->decl))
      add_off_attribute (node->decl, pass_set ().set ());
}

} // namespace peepx
