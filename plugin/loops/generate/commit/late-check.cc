#include "loops/generate/commit/late-check.h"

#include "loops/generate/commit/callbacks.h"
#include "loops/generate/commit/frame-sizes.h"
#include "loops/refusal.h"
#include "support/pass.h"
#include "support/remarks.h"

namespace peepx::loops
{
namespace
{

/* On a generated function.  Its arguments are the variable, the most that it
   may hold, and the caller.  */
constexpr char frame_attribute[] = "peepx loops frame";

/* It starts too large, so that a frame which is never measured is not used.  */
tree
new_frame_variable (tree function)
{
  char label[32];
  ASM_GENERATE_INTERNAL_LABEL (label, "Lpeepx_frame",
                               DECL_STRUCT_FUNCTION (function)->funcdef_no);
  tree decl = build_decl (BUILTINS_LOCATION, VAR_DECL, get_identifier (label),
                          integer_type_node);
  SET_DECL_ASSEMBLER_NAME (decl, DECL_NAME (decl));
  TREE_STATIC (decl) = DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  DECL_INITIAL (decl) = TYPE_MAX_VALUE (integer_type_node);
  varpool_node::finalize_decl (decl);
  return decl;
}

/* The arguments of the current function's attribute, or null.  */
tree
frame_note ()
{
  tree note
      = cfun ? lookup_attribute (frame_attribute, DECL_ATTRIBUTES (cfun->decl))
             : NULL_TREE;
  return note ? TREE_VALUE (note) : NULL_TREE;
}

void
record_frame (tree note, const opt_pass &loop_pass)
{
  tree variable = TREE_VALUE (note), most = TREE_VALUE (TREE_CHAIN (note));
  tree caller = TREE_VALUE (TREE_CHAIN (TREE_CHAIN (note)));
  /* Its section may have been chosen, so it must not become zero.  */
  if (const std::optional<frame_size> frame = current_frame ())
    DECL_INITIAL (variable) = build_int_cst (
        integer_type_node, std::max<HOST_WIDE_INT> (frame->total, 1));
  if (tree_int_cst_le (DECL_INITIAL (variable), most))
    return;
  const refusal reason{ cause::too_much_stack };
  const remark_scope scope (loop_pass);
  remark_missed (pass_id::loops, caller, DECL_SOURCE_LOCATION (cfun->decl),
                 "nest left as it is after all: " + reason.message (),
                 reason.advice ());
}

/* Only a compilation that asks for no stack figures checks late.  */
void
follow_frame (void *pass, void *loop_pass)
{
  tree note = frame_note ();
  if (note && is_named (pass, "expand"))
    ask_for_frame_size ();
  else if (note && is_named (pass, "final"))
    {
      record_frame (note, *static_cast<opt_pass *> (loop_pass));
      flag_stack_usage_info = false;
    }
}

} // namespace

bool
can_check_late ()
{
  return flag_toplevel_reorder && !flag_stack_usage_info;
}

void
check_frame_late (const version &one, HOST_WIDE_INT most_bytes)
{
  tree variable = new_frame_variable (one.function);
  tree most = build_int_cst (integer_type_node, most_bytes);
  tree arguments = NULL_TREE;
  for (tree each : { cfun->decl, most, variable })
    arguments = tree_cons (NULL_TREE, each, arguments);
  DECL_ATTRIBUTES (one.function)
      = tree_cons (get_identifier (frame_attribute), arguments,
                   DECL_ATTRIBUTES (one.function));

  tree bytes = make_ssa_name (integer_type_node);
  gassign *load = gimple_build_assign (bytes, variable);
  gimple_set_location (load, gimple_location (one.last_test));
  gimple_stmt_iterator at = gsi_for_stmt (one.last_test);
  gsi_insert_before (&at, load, GSI_SAME_STMT);
  gimple_cond_set_condition (one.last_test, GT_EXPR, bytes, most);
  update_stmt (one.last_test);
  mark_virtual_operands_for_renaming (cfun);
}

void
register_late_check (opt_pass *loop_pass)
{
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, follow_frame,
                     loop_pass);
}

} // namespace peepx::loops
