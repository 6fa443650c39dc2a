#include "outline/gimple/targets/addressing.h"

#include "outline/sharing/survival.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

/* Whether the command line turned FLAG off.  -Os alone does not.  */
#define IS_TURNED_OFF(flag) (!(flag) && global_options_set.x_##flag)

/* Whether DECL has one of the attributes by which a call of it is more than a
   jump to its address.  */
bool
is_entered_specially (tree decl)
{
  for (const char *name : { "ifunc", "symver", "nocf_check",
                            "cmse_nonsecure_entry", "target_clones" })
    if (lookup_attribute (name, DECL_ATTRIBUTES (decl))
        || lookup_attribute (name, TYPE_ATTRIBUTES (TREE_TYPE (decl))))
      return true;
  return false;
}

} // namespace

bool
may_have_tables ()
{
  const addressing model = current_addressing ();
  /* These two options are how one asks GCC to invent no data.  */
  return model.reaches_local_symbols && model.may_read_text && flag_jump_tables
         && !IS_TURNED_OFF (flag_tree_switch_conversion);
}

bool
has_constant_address (tree object, const addressing &model)
{
  if (!DECL_P (object))
    return true;
  if ((VAR_P (object) && DECL_THREAD_LOCAL_P (object))
      || may_be_missing (object))
    return false;
  if (model.is_static_image && model.is_absolute)
    return true;
  /* Linkers refuse some references to a protected symbol.  A weak one may
     give way to any other, but a COMDAT only to its like.  */
  return targetm.binds_local_p (object)
         && DECL_VISIBILITY (object) != VISIBILITY_PROTECTED
         && (!DECL_WEAK (object)
             || (DECL_ONE_ONLY (object) && !model.has_got_entries_for_comdats));
}

bool
may_take_callee_address (tree callee)
{
  const addressing model = current_addressing ();
  /* A direct call of a missing weak function may do nothing.  */
  if (!model.reaches_local_symbols || !model.may_call_indirectly
      || may_be_missing (callee) || is_entered_specially (callee))
    return false;
  /* A section whose functions only call one another runs wherever it is copied.
     An address, absolute or by pages, would not follow it.  */
  if (chosen_section (cgraph_node::get (cfun->decl)))
    return false;
  if (model.is_static_image)
    return true;
  /* What is compiled elsewhere may be bound lazily, or be assembly code without
     a landing pad or a symbol type.  */
  cgraph_node *node = cgraph_node::get (callee);
  if (!node || !has_constant_address (callee, model))
    return false;
  const cgraph_node *code = node->ultimate_alias_target ();
  return code->definition && !code->in_other_partition
         && !DECL_EXTERNAL (code->decl) && !code->ifunc_resolver
         && !code->dispatcher_function && !is_entered_specially (code->decl);
}

} // namespace peepx::outline
