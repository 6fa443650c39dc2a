#include "loops/generate/library.h"

#include "loops/generate/function/builder.h"

namespace peepx::loops
{

tree
call_library (gimple_builder &out, const char *name, tree result,
              const std::vector<tree> &arguments)
{
  std::vector<tree> types;
  auto_vec<tree> values;
  for (tree argument : arguments)
    {
      tree type = TREE_TYPE (argument);
      types.push_back (POINTER_TYPE_P (type) ? ptr_type_node : type);
      values.safe_push (argument);
    }
  tree type = build_function_type_array (result, types.size (), types.data ());
  /* A second declaration of one symbol would confuse the symbol table.  The
     program's may have another type, so the call carries its own.  */
  cgraph_node *callee = cgraph_node::get_for_asmname (get_identifier (name));
  if (!callee)
    callee = cgraph_node::get_create (build_fn_decl (name, type));
  gcall *call = gimple_build_call_vec (callee->decl, values);
  gimple_call_set_fntype (call, type);
  return out.call (call, VOID_TYPE_P (result) ? NULL_TREE : result);
}

void
keeping_errno ([[maybe_unused]] gimple_builder &out,
               const std::function<void ()> &calls)
{
#if defined OPTION_GLIBC && defined OPTION_MUSL
  if (OPTION_GLIBC || OPTION_MUSL)
    {
      tree error = call_library (out, "__errno_location", ptr_type_node, {});
      tree saved = out.assign (buffer_memory (error, integer_type_node));
      calls ();
      out.store (buffer_memory (error, integer_type_node), saved);
      return;
    }
#endif
  calls ();
}

} // namespace peepx::loops
