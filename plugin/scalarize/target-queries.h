/* What GCC knows of the target's vector instructions.  Its own headers for
   these need the generated insn-opinit.h, which is not among the plugin
   headers.  */

#pragma once

#include "support/gcc.h"

enum optab_subtype
{
  optab_default,
  optab_scalar,
  optab_vector
};

bool have_insn_for (rtx_code, machine_mode);
bool target_supports_op_p (tree, tree_code, optab_subtype);
bool expand_vec_cmp_expr_p (tree, tree, tree_code);
bool expand_vec_cond_expr_p (tree, tree, tree_code);
bool can_vec_perm_const_p (machine_mode, const vec_perm_indices &, bool = true);

namespace peepx::scalarize
{

/* Whether a scalar of MODE with only ALIGNMENT bits of alignment has to be
   moved in parts.  */
inline bool
is_moved_in_parts (machine_mode mode, unsigned alignment)
{
#ifdef HAVE_movmisalignsi
  if (HAVE_movmisalignsi)
    return false;
#endif
  return !VECTOR_MODE_P (mode) && alignment < GET_MODE_ALIGNMENT (mode)
         && targetm.slow_unaligned_access (mode, alignment);
}

} // namespace peepx::scalarize
