#include "loops/generate/function/intrinsics.h"

namespace peepx::loops
{

tree
atomic (gimple_builder &out, built_in_function which, tree address, tree value,
        memmodel order)
{
  tree function = builtin_decl_explicit (which);
  tree result = TREE_TYPE (TREE_TYPE (function));
  return out.call (function, VOID_TYPE_P (result) ? NULL_TREE : result,
                   { address, out.convert (unsigned_type_node, value),
                     build_int_cst (integer_type_node, order) });
}

void
volatile_asm (gimple_builder &out, const char *text,
              const std::string &constraint, tree output, tree input)
{
  auto string = [] (const std::string &letters) {
    return build_string (letters.size () + 1, letters.c_str ());
  };
  vec<tree, va_gc> *outputs = nullptr, *inputs = nullptr, *clobbers = nullptr;
  tree letters = string (output ? "=" + constraint : constraint);
  vec_safe_push (output ? outputs : inputs,
                 build_tree_list (build_tree_list (NULL_TREE, letters),
                                  output ? output : input));
  vec_safe_push (clobbers, build_tree_list (NULL_TREE, string ("memory")));
  gasm *statement
      = gimple_build_asm_vec (text, inputs, outputs, clobbers, nullptr);
  gimple_asm_set_volatile (statement, true);
  out.add (statement);
}

void
prefetch (gimple_builder &out, tree address, cache_level level)
{
  /* Not every front end declares it.  */
  if (!builtin_decl_explicit_p (BUILT_IN_PREFETCH))
    {
      tree type = build_varargs_function_type_list (
          void_type_node, const_ptr_type_node, NULL_TREE);
      tree decl
          = add_builtin_function ("__builtin_prefetch", type, BUILT_IN_PREFETCH,
                                  BUILT_IN_NORMAL, nullptr, NULL_TREE);
      DECL_IS_NOVOPS (decl) = true;
      set_builtin_decl (BUILT_IN_PREFETCH, decl, false);
    }
  tree locality
      = build_int_cst (integer_type_node, level == cache_level::first ? 3 : 2);
  tree for_reading = integer_zero_node;
  out.call (builtin_decl_explicit (BUILT_IN_PREFETCH), NULL_TREE,
            { address, for_reading, locality });
}

} // namespace peepx::loops
