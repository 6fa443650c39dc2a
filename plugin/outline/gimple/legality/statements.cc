#include "support/gcc.h"

#include "outline/gimple/legality/statements.h"

namespace peepx::outline
{

bool
is_real (gimple *stmt)
{
  return !is_gimple_debug (stmt) && !gimple_clobber_p (stmt)
         && gimple_code (stmt) != GIMPLE_LABEL
         && gimple_code (stmt) != GIMPLE_PREDICT
         && gimple_code (stmt) != GIMPLE_NOP;
}

bool
has_ssa_body (cgraph_node *node)
{
  function *fn = DECL_STRUCT_FUNCTION (node->decl);
  return node->has_gimple_body_p () && fn && fn->cfg && gimple_in_ssa_p (fn);
}

bool
has_attribute (tree decl, std::initializer_list<const char *> names)
{
  return std::any_of (names.begin (), names.end (), [&] (const char *name) {
    return lookup_attribute (name, DECL_ATTRIBUTES (decl))
           || lookup_attribute (name, TYPE_ATTRIBUTES (TREE_TYPE (decl)));
  });
}

bool
is_table (tree object)
{
  return VAR_P (object)
         && lookup_attribute (table_attribute, DECL_ATTRIBUTES (object));
}

} // namespace peepx::outline
