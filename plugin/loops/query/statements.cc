#include "loops/query/statements.h"

namespace peepx::loops
{

tree
degenerate_phi_value (gimple *stmt)
{
  auto *phi = dyn_cast<gphi *> (stmt);
  return phi && gimple_bb (phi) != gimple_bb (phi)->loop_father->header
             ? degenerate_phi_result (phi)
             : NULL_TREE;
}

bool
is_ignorable (const gimple *stmt)
{
  switch (gimple_code (stmt))
    {
    case GIMPLE_LABEL:
      {
        tree label = gimple_label_label (as_a<const glabel *> (stmt));
        return !FORCED_LABEL (label) && !DECL_NONLOCAL (label);
      }
    case GIMPLE_DEBUG:
    case GIMPLE_NOP:
    case GIMPLE_PREDICT:
      return true;
    default:
      return gimple_clobber_p (stmt);
    }
}

std::optional<errno_value>
errno_set_by (const gcall *call)
{
  if (!gimple_call_builtin_p (call, BUILT_IN_NORMAL))
    return std::nullopt;
  switch (DECL_FUNCTION_CODE (gimple_call_fndecl (call)))
    {
      CASE_FLT_FN (BUILT_IN_SQRT)
          : CASE_FLT_FN (BUILT_IN_ACOS) : return errno_value::domain;
      CASE_FLT_FN (BUILT_IN_EXP)
          : CASE_FLT_FN (BUILT_IN_EXP2)
          : CASE_FLT_FN (BUILT_IN_EXPM1)
          : CASE_FLT_FN (BUILT_IN_COSH)
          : CASE_FLT_FN (BUILT_IN_SINH)
          : CASE_FLT_FN (BUILT_IN_ERFC)
          : CASE_FLT_FN (BUILT_IN_HYPOT) : return errno_value::range;
    default:
      return std::nullopt;
    }
}

/* A function without arguments may be one that asks which thread it is on.  */
bool
is_opaque_call (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  const int flags = gimple_call_flags (call);
  if (!callee || fndecl_built_in_p (callee) || !(flags & (ECF_CONST | ECF_PURE))
      || flags & (ECF_LOOPING_CONST_OR_PURE | ECF_NORETURN | ECF_RETURNS_TWICE)
      || stmt_could_throw_p (cfun, const_cast<gcall *> (call))
      || gimple_call_chain (call) || gimple_call_num_args (call) == 0
      || !gimple_call_lhs (call) || gimple_vdef (call)
      || !types_compatible_p (gimple_call_fntype (call), TREE_TYPE (callee)))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree argument = gimple_call_arg (call, i);
        TREE_CODE (argument) != SSA_NAME && !CONSTANT_CLASS_P (argument))
      return false;
  /* The new function is not in the caller's COMDAT group.  */
  cgraph_node *node = cgraph_node::get (callee);
  return !node || !node->comdat_local_p ();
}

/* GCC's oracle compares offsets within one trip.  So it is told only the
   variable and the type of the store; or for a pointer, only the type.  */
bool
may_read (gcall *call, const gimple *store)
{
  if (!gimple_vuse (call))
    return false;
  ao_ref exact, vague;
  ao_ref_init (&exact, gimple_get_lhs (store));
  tree base = ao_ref_base (&exact);
  tree anywhere = make_ssa_name (ptr_type_node, gimple_build_nop ());
  if (DECL_P (base))
    ao_ref_init (&vague, base);
  else
    ao_ref_init_from_ptr_and_size (&vague, anywhere, NULL_TREE);
  vague.ref_alias_set = ao_ref_alias_set (&exact);
  vague.base_alias_set = ao_ref_base_alias_set (&exact);
  const bool is_read = ref_maybe_used_by_stmt_p (call, &vague);
  release_ssa_name (anywhere);
  return is_read;
}

bool
is_square (const gimple *stmt)
{
  if (!gimple_call_builtin_p (stmt, BUILT_IN_POW)
      && !gimple_call_builtin_p (stmt, BUILT_IN_POWF))
    return false;
  tree exponent = gimple_call_arg (stmt, 1);
  return gimple_call_lhs (stmt) && TREE_CODE (exponent) == REAL_CST
         && real_equal (TREE_REAL_CST_PTR (exponent), &dconst2);
}

/* A lane marker whose second argument is not 0 belongs to a `scan', which
   orders the lanes and so cannot be dropped.  */
bool
is_simd_marker (const gimple *stmt)
{
  return gimple_call_internal_p (stmt, IFN_GOMP_SIMD_VF)
         || (gimple_call_internal_p (stmt, IFN_GOMP_SIMD_LANE)
             && integer_zerop (gimple_call_arg (stmt, 1)))
         || gimple_call_internal_p (stmt, IFN_GOMP_SIMD_LAST_LANE);
}

bool
has_vector_variants (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return callee
         && lookup_attribute ("omp declare simd", DECL_ATTRIBUTES (callee));
}

bool
must_keep_variant (const gimple *stmt)
{
  return flag_fp_contract_mode == FP_CONTRACT_OFF
         && !flag_unsafe_math_optimizations && is_gimple_call (stmt)
         && has_vector_variants (as_a<const gcall *> (stmt));
}

} // namespace peepx::loops
