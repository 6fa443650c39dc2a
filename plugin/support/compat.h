/* All that differs between the versions of GCC that peepx supports.  */

#ifndef PEEPX_SUPPORT_COMPAT_H
#define PEEPX_SUPPORT_COMPAT_H

#include <bversion.h>

/* The passes are written with GCC 12's names.  */

#if BUILDING_GCC_MAJOR >= 13
constexpr opt_code OPT_Warray_bounds = OPT_Warray_bounds_;
#endif

#if BUILDING_GCC_MAJOR >= 14
constexpr clobber_kind CLOBBER_EOL = CLOBBER_STORAGE_END;

inline gimple *
last_stmt (basic_block block)
{
  return last_nondebug_stmt (block);
}

/* These became internal functions.  No statement has such a code.  */
constexpr tree_code VEC_WIDEN_PLUS_LO_EXPR = MAX_TREE_CODES,
                    VEC_WIDEN_PLUS_HI_EXPR = MAX_TREE_CODES,
                    VEC_WIDEN_MINUS_LO_EXPR = MAX_TREE_CODES,
                    VEC_WIDEN_MINUS_HI_EXPR = MAX_TREE_CODES;
#endif

/* What the target can do.  Before GCC 14 the headers for these need the
   generated insn-opinit.h, which is not among the plugin headers.  */

#if BUILDING_GCC_MAJOR >= 14
#include <optabs.h>
#include <optabs-tree.h>
#else
enum optab_subtype
{
  optab_default,
  optab_scalar,
  optab_vector
};

int have_insn_for (rtx_code, machine_mode);
bool target_supports_op_p (tree, tree_code, optab_subtype);
bool expand_vec_cmp_expr_p (tree, tree, tree_code);
bool expand_vec_cond_expr_p (tree, tree, tree_code);
#endif

#if BUILDING_GCC_MAJOR == 12
bool can_vec_perm_const_p (machine_mode, const vec_perm_indices &, bool = true);
#else
#if BUILDING_GCC_MAJOR == 13
bool can_vec_perm_const_p (machine_mode, machine_mode, const vec_perm_indices &,
                           bool);
#endif

inline bool
can_vec_perm_const_p (machine_mode mode, const vec_perm_indices &lanes)
{
  return can_vec_perm_const_p (mode, mode, lanes, true);
}
#endif

#if BUILDING_GCC_MAJOR >= 15
inline tree
array_type_nelts (const_tree type)
{
  return array_type_nelts_minus_one (type);
}

/* A comparison and a select are now asked for apart, through a mask.  */
inline bool
expand_vec_cond_expr_p (tree value_type, tree compared_type, tree_code code)
{
  tree mask_type = truth_type_for (compared_type);
  return (TREE_CODE_CLASS (code) != tcc_comparison
          || expand_vec_cmp_expr_p (compared_type, mask_type, code))
         && expand_vec_cond_expr_p (value_type, mask_type);
}
#endif

namespace peepx
{

/* Whether one instruction adds products of the lanes of the vector NARROW to
   those of WIDE.  Before GCC 15 the target alone decided what WIDE is.  */
inline bool
has_dot_product ([[maybe_unused]] tree wide, tree narrow)
{
#if BUILDING_GCC_MAJOR >= 15
  return convert_optab_handler (TYPE_UNSIGNED (narrow) ? udot_prod_optab
                                                       : sdot_prod_optab,
                                TYPE_MODE (wide), TYPE_MODE (narrow))
         != CODE_FOR_nothing;
#else
  return target_supports_op_p (narrow, DOT_PROD_EXPR, optab_default);
#endif
}

/* The description of an attribute of declarations with any number of
   arguments.  */
inline attribute_spec
declaration_attribute (const char *name,
                       tree (*handler) (tree *, tree, tree, int, bool *))
{
  return { name, 0, -1, true, false, false, false, handler, nullptr };
}

} // namespace peepx

#endif
