/* GCC finds Arm's SSAT and USAT in a lone clamp.  But the lanes of a vector
   share their limits, so it keeps those in registers and spends six
   instructions on each lane:

     t = MIN (x, 32767);       as      y = __builtin_arm_ssat (x, 16);
     y = MAX (t, -32768);

   The builtins count as touching memory, so this is done last.  */

#include "scalarize/finish/saturate.h"

#include "support/gimple-builder.h"

namespace peepx::scalarize
{

namespace
{

/* The back end's headers say at build time whether this is Arm at all.  */
bool
may_saturate ([[maybe_unused]] function *fn)
{
#ifdef HAVE_arm_ssat
  /* The instructions set a flag, which such a function reads.  */
  return HAVE_arm_ssat
         && !lookup_attribute ("acle qbit", DECL_ATTRIBUTES (fn->decl));
#else
  return false;
#endif
}

/* Their numbers are private to the back end, so this goes by name.  */
tree
find_target_builtin (const char *name)
{
  for (unsigned code = 0;; code++)
    {
      tree builtin = targetm.builtin_decl (code, true);
      if (builtin == error_mark_node)
        return NULL_TREE;
      if (builtin && id_equal (DECL_NAME (builtin), name))
        return builtin;
    }
}

struct clamp
{
  tree value;
  HOST_WIDE_INT low;
  HOST_WIDE_INT high;
};

/* Whether STMT is the minimum or the maximum of an int and a constant.  */
bool
is_limit (gimple *stmt)
{
  return is_gimple_assign (stmt)
         && (gimple_assign_rhs_code (stmt) == MIN_EXPR
             || gimple_assign_rhs_code (stmt) == MAX_EXPR)
         && types_compatible_p (TREE_TYPE (gimple_assign_lhs (stmt)),
                                integer_type_node)
         && TREE_CODE (gimple_assign_rhs1 (stmt)) == SSA_NAME
         && tree_fits_shwi_p (gimple_assign_rhs2 (stmt))
         && !stmt_references_abnormal_ssa_name (stmt);
}

/* OUTER and the statement before it, if they limit one value from both
   sides.  */
std::optional<clamp>
as_clamp (gimple *outer)
{
  if (!is_limit (outer) || !has_single_use (gimple_assign_rhs1 (outer)))
    return std::nullopt;
  gimple *inner = SSA_NAME_DEF_STMT (gimple_assign_rhs1 (outer));
  if (!is_limit (inner)
      || gimple_assign_rhs_code (inner) == gimple_assign_rhs_code (outer))
    return std::nullopt;
  clamp found{ gimple_assign_rhs1 (inner),
               tree_to_shwi (gimple_assign_rhs2 (inner)),
               tree_to_shwi (gimple_assign_rhs2 (outer)) };
  if (gimple_assign_rhs_code (inner) == MIN_EXPR)
    std::swap (found.low, found.high);
  return found;
}

/* SSAT clamps to [-2^n, 2^n - 1] and USAT to [0, 2^n - 1].  Returns false
   for other limits.  */
bool
replace_clamp (gimple_stmt_iterator *at, const clamp &limits)
{
  int magnitude_bits = limits.high > 0 ? exact_log2 (limits.high + 1) : -1;
  bool is_signed = limits.low == -limits.high - 1;
  if (magnitude_bits < 0 || (!is_signed && limits.low != 0))
    return false;
  tree builtin = find_target_builtin (is_signed ? "__builtin_arm_ssat"
                                                : "__builtin_arm_usat");
  if (!builtin)
    return false;

  gimple *stmt = gsi_stmt (*at);
  tree width = build_int_cst (unsigned_type_node, magnitude_bits + is_signed);
  gimple_builder out (gimple_location (stmt));
  tree result = out.call (builtin, TREE_TYPE (TREE_TYPE (builtin)),
                          { limits.value, width });
  gsi_insert_seq_before (at, out.take (), GSI_SAME_STMT);
  gimple_assign_set_rhs_with_ops (at, NOP_EXPR, result);
  update_stmt (gsi_stmt (*at));
  return true;
}

} // namespace

bool
use_saturating_instructions (function *fn)
{
  /* A call could come back a second time in a function that calls setjmp.  */
  if (!may_saturate (fn) || fn->calls_setjmp || fn->has_nonlocal_label)
    return false;
  bool changed = false;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
         gsi_next (&at))
      if (std::optional<clamp> limits = as_clamp (gsi_stmt (at)))
        changed |= replace_clamp (&at, *limits);
  if (changed)
    mark_virtual_operands_for_renaming (fn);
  return changed;
}

} // namespace peepx::scalarize
