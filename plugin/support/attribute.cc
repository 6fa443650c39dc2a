#include "support/attribute.h"

namespace peepx
{
namespace
{

constexpr char attribute_name[] = "peepx_off";

std::optional<pass_set>
passes_in_argument (tree argument)
{
  if (TREE_CODE (argument) != STRING_CST)
    return std::nullopt;
  return passes_named (TREE_STRING_POINTER (argument));
}

tree
check_attribute (tree *node, tree name, tree arguments, int, bool *drop)
{
  if (TREE_CODE (*node) != FUNCTION_DECL)
    {
      warning (OPT_Wattributes, "%qE attribute applies only to functions",
               name);
      *drop = true;
    }
  /* A misspelt name would leave a function unprotected, so it is an error.  */
  for (tree link = arguments; link; link = TREE_CHAIN (link))
    if (!passes_in_argument (TREE_VALUE (link)))
      {
        error ("argument %qE of attribute %qE is not the name of a peepx pass",
               TREE_VALUE (link), name);
        *drop = true;
      }
  return NULL_TREE;
}

void
add_attribute (void *, void *)
{
  static const attribute_spec spec
      = declaration_attribute (attribute_name, check_attribute);
  /* A user's rule plugin may have come first.  */
  if (!lookup_attribute_spec (get_identifier (attribute_name)))
    register_attribute (&spec);
}

/* As if the command line had -D, so that the front end defines the macro when
   its line table and debug hooks are ready, and not for preprocessed input.  It
   has room to defer one option for each that it was given, and -fplugin took
   none.  */
void
define_macro ()
{
  if (cl_options[OPT_D].flags & lang_hooks.option_lang_mask ())
    lang_hooks.handle_option (OPT_D, "__PEEPX__=1", 1, 0, UNKNOWN_LOCATION,
                              nullptr);
}

} // namespace

void
register_attribute_and_macro (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_ATTRIBUTES, add_attribute, nullptr);
  define_macro ();
}

pass_set
passes_off_by_attribute (tree fndecl)
{
  pass_set off;
  for (tree found = lookup_attribute (attribute_name, DECL_ATTRIBUTES (fndecl));
       found; found = lookup_attribute (attribute_name, TREE_CHAIN (found)))
    {
      if (!TREE_VALUE (found))
        off.set ();
      for (tree link = TREE_VALUE (found); link; link = TREE_CHAIN (link))
        off |= passes_in_argument (TREE_VALUE (link)).value_or (pass_set ());
    }
  return off;
}

void
add_off_attribute (tree fndecl, pass_set passes)
{
  passes &= ~passes_off_by_attribute (fndecl);
  tree names = NULL_TREE;
  for (size_t i = 0; i < passes.size (); i++)
    if (passes[i])
      names = tree_cons (
          NULL_TREE, build_string (strlen (pass_names[i]) + 1, pass_names[i]),
          names);
  if (names)
    DECL_ATTRIBUTES (fndecl) = tree_cons (get_identifier (attribute_name),
                                          passes.all () ? NULL_TREE : names,
                                          DECL_ATTRIBUTES (fndecl));
}

} // namespace peepx
