#include "outline/sharing/sections.h"

#include "outline/sharing/names.h"
#include "support/environment.h"
#include "support/new-function.h"

namespace peepx::sharing
{
namespace
{

/* As default_function_section decides it, which would also create it.  */
const char *
family_by_use (const cgraph_node *node)
{
  if (!opt_for_fn (node->decl, flag_reorder_functions))
    return ".text";
  if (node->frequency == NODE_FREQUENCY_UNLIKELY_EXECUTED)
    return ".text.unlikely";
  if (node->only_called_at_startup)
    return in_lto_p && node->tp_first_run
                   && opt_for_fn (node->decl, flag_profile_reorder_functions)
               ? ".text"
               : ".text.startup";
  if (node->only_called_at_exit)
    return ".text.exit";
  return node->frequency == NODE_FREQUENCY_HOT ? ".text.hot" : ".text";
}

/* Whether NODE is a body, or the like, that has been given its section.  */
bool
is_placed_body (const cgraph_node *node)
{
  return (is_gimple_body (node->decl) || was_placed (node))
         && node->get_section ();
}

} // namespace

std::string
section_family (const cgraph_node *node)
{
  if (const char *chosen = chosen_section (node))
    return chosen;
  if (is_placed_body (node))
    for (const char *family :
         { ".text.unlikely", ".text.startup", ".text.exit", ".text.hot" })
      if (startswith ((node->get_section () + std::string (".")).c_str (),
                      (family + std::string (".")).c_str ()))
        return family;
  return family_by_use (node);
}

bool
has_own_section (cgraph_node *node)
{
  if (is_placed_body (node))
    return node->get_section () != section_family (node);
  return !chosen_section (node)
         && (flag_function_sections || node->get_comdat_group ()
             || lookup_attribute ("retain", DECL_ATTRIBUTES (node->decl)));
}

std::string
placement_class (cgraph_node *node)
{
  return section_family (node)
         + (is_firmware () && has_own_section (node) ? ".*" : "");
}

std::string
section_of (cgraph_node *node)
{
  if (is_placed_body (node))
    return node->get_section ();
  if (!has_own_section (node))
    return section_family (node);
  return section_family (node) + '.'
         + targetm.strip_name_encoding (
             IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (node->decl)));
}

std::optional<std::string>
section_among_users (const std::vector<cgraph_node *> &users)
{
  /* In a hosted program, an inline function may then call into .text.  */
  for (cgraph_node *user : users)
    if (!has_own_section (user))
      return section_of (user);
  const std::string first = section_of (users.front ());
  /* The section of a group, or a retained one, has flags of its own.  */
  for (cgraph_node *user : users)
    if (section_of (user) != first || user->get_comdat_group ()
        || lookup_attribute ("retain", DECL_ATTRIBUTES (user->decl)))
      return std::nullopt;
  return first;
}

std::string
separate_section (const std::vector<cgraph_node *> &users,
                  std::string_view name)
{
  std::string common = section_of (users.front ());
  size_t shortest = common.size ();
  for (cgraph_node *user : users)
    {
      const std::string own = section_of (user);
      shortest = std::min (shortest, own.size ());
      common.erase (std::mismatch (common.begin (), common.end (), own.begin (),
                                   own.end ())
                        .first,
                    common.end ());
    }
  /* Scripts take a function with its clones as .text.NAME and .text.NAME.*.  */
  if (common.size () == shortest)
    common += '.';
  return common + std::string (name);
}

bool
may_use_comdat ()
{
  return !(is_firmware () && flag_function_sections);
}

/* The linker keeps the first copy of each function and of each body.  If units
   agree on a body only when they agree on its users, no user that is kept can
   come from a later unit than its body.  */
std::string
placement_content (const std::vector<cgraph_node *> &users)
{
  std::set<std::string> sections;
  for (cgraph_node *user : users)
    sections.insert (is_firmware () ? section_of (user)
                                    : section_family (user));
  std::string content;
  for (const std::string &section : sections)
    content += section + '\n';
  return content;
}

} // namespace peepx::sharing
