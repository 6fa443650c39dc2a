#include "support/gcc.h"

#include <ipa-utils.h>

#include "outline/gimple/early/functions.h"
#include "outline/gimple/legality/statements.h"

namespace peepx::outline
{
namespace
{

/* Whether STMT needs constants or object sizes that inlining is yet to
   reveal.  */
bool
awaits_inlining (gimple *stmt)
{
  if (gimple_code (stmt) == GIMPLE_ASM)
    return true;
  tree callee = is_gimple_call (stmt) ? gimple_call_fndecl (stmt) : NULL_TREE;
  return callee
         && (fndecl_built_in_p (callee, BUILT_IN_CONSTANT_P)
             || fndecl_built_in_p (callee, BUILT_IN_OBJECT_SIZE)
             || fndecl_built_in_p (callee, BUILT_IN_DYNAMIC_OBJECT_SIZE)
             || fndecl_built_in_p (callee, BUILT_IN_MD)
             || has_attribute (callee,
                               { "error", "warning", "always_inline" }));
}

/* GCC tells that an object may have its base's type from the scopes of inlined
   constructors and destructors, which a body would not have.  */
bool
is_in_polymorphic_constructor (gimple *stmt)
{
  for (tree scope = gimple_block (stmt); scope && TREE_CODE (scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT (scope))
    if (inlined_polymorphic_ctor_dtor_block_p (scope, true))
      return true;
  return false;
}

} // namespace

const char *
early_refusal (function *fn)
{
  /* Its author wants no call here, and may rely on constant arguments.  */
  if (DECL_DISREGARD_INLINE_LIMITS (fn->decl) || DECL_EXTERNAL (fn->decl))
    return "it exists to be inlined";
  const char *const changes_type = "it changes the dynamic type of an object";
  if (polymorphic_ctor_dtor_p (fn->decl, true))
    return changes_type;
  /* The checks that a sanitizer adds depend on what is known of each
     access.  */
  if (flag_sanitize || flag_sanitize_coverage)
    return "it has yet to be instrumented";
  if (fn->has_simduid_loops || fn->has_force_vectorize_loops
      || has_attribute (fn->decl, { "omp declare simd" }))
    return "it is to be vectorized";
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (awaits_inlining (gsi_stmt (at)))
        return "it may rely on constants that inlining reveals";
      else if (is_real (gsi_stmt (at))
               && is_in_polymorphic_constructor (gsi_stmt (at)))
        return changes_type;
  return nullptr;
}

} // namespace peepx::outline
