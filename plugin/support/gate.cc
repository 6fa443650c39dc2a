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
         || symbol_is_excluded (DECL_ASSEMBLER_NAME (fndecl))
         || matches_exclude (lang_hooks.decl_printable_name (fndecl, 1))
         || file_is_excluded (DECL_SOURCE_FILE (fndecl))
         || file_is_excluded (unit_of (fndecl));
}

} // namespace

bool
exempted (pass_id pass, tree fndecl)
{
  return contains (passes_off_by_attribute (fndecl), pass) || excluded (fndecl);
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
      add_off_attribute (node->decl);
}

} // namespace peepx
