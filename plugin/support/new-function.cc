#include "support/new-function.h"

namespace peepx
{
namespace
{

/* The space keeps it from being written in source.  */
constexpr char placed_mark[] = "peepx placed";

tree
declare_parameters (tree fndecl, const std::vector<tree> &types)
{
  tree chain = NULL_TREE;
  for (size_t i = types.size (); i-- > 0;)
    {
      const std::string name = "arg" + std::to_string (i + 1);
      tree parameter = build_decl (DECL_SOURCE_LOCATION (fndecl), PARM_DECL,
                                   get_identifier (name.c_str ()), types[i]);
      DECL_ARG_TYPE (parameter) = types[i];
      DECL_ARTIFICIAL (parameter) = 1;
      DECL_CONTEXT (parameter) = fndecl;
      TREE_USED (parameter) = 1;
      DECL_CHAIN (parameter) = chain;
      chain = parameter;
    }
  return chain;
}

} // namespace

const char *
chosen_section (const cgraph_node *node)
{
  return node->implicit_section ? nullptr : node->get_section ();
}

void
place_in_section (cgraph_node *node, const std::string &section)
{
  /* GCC takes the name as it is only for a function of the ordinary family.  */
  node->frequency = NODE_FREQUENCY_NORMAL;
  node->only_called_at_startup = node->only_called_at_exit = false;
  node->set_section (section.c_str ());
  node->implicit_section = true;
  DECL_ATTRIBUTES (node->decl) = tree_cons (
      get_identifier (placed_mark), NULL_TREE, DECL_ATTRIBUTES (node->decl));
}

bool
was_placed (const cgraph_node *node)
{
  return lookup_attribute (placed_mark, DECL_ATTRIBUTES (node->decl));
}

bool
can_share_section (cgraph_node *node)
{
  return !chosen_section (node) || !node->get_comdat_group ();
}

tree
start_function (const std::string &name, tree result_type,
                const std::vector<tree> &parameter_types, tree model,
                profile_count count)
{
  std::vector<tree> types = parameter_types;
  const location_t where = DECL_SOURCE_LOCATION (model);
  tree fndecl = build_decl (
      where, FUNCTION_DECL, get_identifier (name.c_str ()),
      build_function_type_array (result_type, types.size (), types.data ()));
  SET_DECL_ASSEMBLER_NAME (fndecl, DECL_NAME (fndecl));
  TREE_STATIC (fndecl) = 1;
  TREE_USED (fndecl) = 1;
  DECL_ARTIFICIAL (fndecl) = 1;
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT (fndecl) = 1;
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (fndecl)
      = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (model);
  DECL_FUNCTION_SPECIFIC_TARGET (fndecl)
      = DECL_FUNCTION_SPECIFIC_TARGET (model);
  DECL_ARGUMENTS (fndecl) = declare_parameters (fndecl, types);

  tree result = build_decl (where, RESULT_DECL, NULL_TREE, result_type);
  DECL_ARTIFICIAL (result) = 1;
  DECL_IGNORED_P (result) = 1;
  DECL_CONTEXT (result) = fndecl;
  DECL_RESULT (fndecl) = result;

  cgraph_node *node = cgraph_node::get_create (fndecl);
  node->count = count;
  if (cgraph_node *original = cgraph_node::get (model);
      chosen_section (original) && can_share_section (original))
    {
      node->set_section (chosen_section (original));
      /* That is a flag of the section, so all in it must agree.  */
      if (lookup_attribute ("retain", DECL_ATTRIBUTES (model)))
        DECL_ATTRIBUTES (fndecl)
            = build_tree_list (get_identifier ("retain"), NULL_TREE);
    }

  init_lowered_empty_function (fndecl, true, count);
  TREE_USED (DECL_INITIAL (fndecl)) = 1;
  cfun->function_start_locus = cfun->function_end_locus = where;
  set_cfun (nullptr);
  current_function_decl = NULL_TREE;
  return fndecl;
}

tree
parameter_value (tree parameter)
{
  return get_or_create_ssa_default_def (cfun, parameter);
}

void
finish_function ()
{
  cgraph_node *node = cgraph_node::get (cfun->decl);
  node->definition = true;
  node->lowered = true;
  node->analyzed = true;
  node->externally_visible = TREE_PUBLIC (cfun->decl);
  node->semantic_interposition = flag_semantic_interposition;
  update_max_bb_count ();
  cgraph_edge::rebuild_edges ();
}

} // namespace peepx
