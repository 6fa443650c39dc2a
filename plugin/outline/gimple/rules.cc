#include "outline/gimple/rules.h"

#include <ipa-utils.h>
#include <profile.h>

#include "outline/gimple/addressing.h"
#include "outline/gimple/costs.h"
#include "outline/gimple/layout.h"
#include "outline/gimple/linkage.h"
#include "outline/gimple/policy.h"
#include "outline/sharing/eligibility.h"
#include "outline/sharing/sections.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

constexpr std::string_view builtin_prefix = "__builtin_";

bool
is_builtin_name (std::string_view name)
{
  return name.substr (0, builtin_prefix.size ()) == builtin_prefix;
}

/* The name by which the policy knows FNDECL.  */
std::string_view
policy_name (tree fndecl)
{
  if (!DECL_NAME (fndecl))
    return {};
  std::string_view name = IDENTIFIER_POINTER (DECL_NAME (fndecl));
  return name.substr (is_builtin_name (name) ? builtin_prefix.size () : 0);
}

/* Whether CALLEE is a built-in that the expander need not turn into a call.
   Some of these insist on constant arguments, and nothing says which.  */
bool
is_intrinsic (tree callee)
{
  if (!fndecl_built_in_p (callee))
    return false;
  return !fndecl_built_in_p (callee, BUILT_IN_NORMAL)
         || is_builtin_name (IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (callee)))
         || IN_RANGE (DECL_FUNCTION_CODE (callee),
                      BUILT_IN_SYNC_FETCH_AND_ADD_N,
                      BUILT_IN_ATOMIC_FERAISEEXCEPT);
}

bool
may_outline_builtin (tree callee)
{
  if (!fndecl_built_in_p (callee, BUILT_IN_NORMAL))
    return false;
  switch (DECL_FUNCTION_CODE (callee))
    {
    case BUILT_IN_EXPECT:
    case BUILT_IN_TRAP:
    case BUILT_IN_UNREACHABLE:
    case BUILT_IN_PREFETCH:
    case BUILT_IN_MEMCMP_EQ:
    case BUILT_IN_STRCMP_EQ:
    case BUILT_IN_STRNCMP_EQ:
    case BUILT_IN_BSWAP16:
    case BUILT_IN_BSWAP32:
    case BUILT_IN_BSWAP64:
    case BUILT_IN_CLZ:
    case BUILT_IN_CLZL:
    case BUILT_IN_CLZLL:
    case BUILT_IN_CTZ:
    case BUILT_IN_CTZL:
    case BUILT_IN_CTZLL:
    case BUILT_IN_POPCOUNT:
    case BUILT_IN_POPCOUNTL:
    case BUILT_IN_POPCOUNTLL:
      return true;
    default:
      /* A sanitizer reports the place that called it.  */
      return !is_builtin_name (
                 IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (callee)))
             && !IN_RANGE (DECL_FUNCTION_CODE (callee),
                           BEGIN_SANITIZER_BUILTINS, END_SANITIZER_BUILTINS);
    }
}

bool
may_outline_internal_call (gcall *call)
{
  const internal_fn function = gimple_call_internal_fn (call);
  return (direct_internal_fn_p (function) && !gimple_vuse (call))
         || function == IFN_ADD_OVERFLOW || function == IFN_SUB_OVERFLOW
         || function == IFN_MUL_OVERFLOW || function == IFN_DIVMOD;
}

bool
has_attribute (tree decl, std::initializer_list<const char *> names)
{
  return std::any_of (names.begin (), names.end (), [&] (const char *name) {
    return lookup_attribute (name, DECL_ATTRIBUTES (decl))
           || lookup_attribute (name, TYPE_ATTRIBUTES (TREE_TYPE (decl)));
  });
}

/* Whether the function type attribute NAME only tells of arguments and results.
   Any other, such as Arm's pcs, may bear on how they are passed.  */
bool
is_promise (std::string_view name)
{
  static const std::set<std::string_view> promises
      = { "access",
          "alloc_align",
          "alloc_size",
          "assume_aligned",
          "fd_arg",
          "fd_arg_read",
          "fd_arg_write",
          "fn spec",
          "format",
          "format_arg",
          "nonnull",
          "nonnull_if_nonzero",
          "null_terminated_string_arg",
          "returns_nonnull",
          "sentinel",
          "warn_unused_result" };
  return promises.count (name);
}

/* Whether the policy keeps some argument of the function NAME constant.  */
bool
has_constant_arguments (std::string_view name)
{
  return std::any_of (
      calls_with_constant_arguments.begin (),
      calls_with_constant_arguments.end (),
      [&] (const constant_arguments &rule) { return rule.name == name; });
}

/* Whether STMT divides integers for which the target has no instruction.  */
bool
divides_by_library (gassign *stmt)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  if ((code != TRUNC_DIV_EXPR && code != TRUNC_MOD_EXPR)
      || !INTEGRAL_TYPE_P (type))
    return false;
  const bool is_wide = TYPE_PRECISION (type) > BITS_PER_WORD;
  const machine_mode mode = is_wide ? TYPE_MODE (type) : word_mode;
  /* x86 has only the instruction that gives quotient and remainder at once.  */
  return !have_insn_for (DIV, mode)
         && (is_wide || !current_target_costs ().divides_words);
}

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

bool is_computed_from_constants (tree operand, unsigned depth);

/* Whether inlining or cloning may give PARAMETER a constant value.  */
bool
may_be_passed_constant (tree parameter, unsigned depth)
{
  constexpr unsigned max_callers = 8;
  tree fndecl = DECL_CONTEXT (parameter);
  if (DECL_DECLARED_INLINE_P (fndecl))
    return true;
  if (TREE_PUBLIC (fndecl))
    return false;
  unsigned index = 0, callers = 0;
  for (tree each = DECL_ARGUMENTS (fndecl); each && each != parameter;
       each = DECL_CHAIN (each))
    index++;
  for (cgraph_edge *call = cgraph_node::get (fndecl)->callers; call;
       call = call->next_caller)
    if (++callers > max_callers || depth < 2 || !call->call_stmt
        || index >= gimple_call_num_args (call->call_stmt)
        || is_computed_from_constants (gimple_call_arg (call->call_stmt, index),
                                       depth - 2))
      return true;
  return false;
}

/* Whether constant propagation will find OPERAND constant within DEPTH steps.
 */
bool
is_computed_from_constants (tree operand, unsigned depth)
{
  if (TREE_CODE (operand) != SSA_NAME)
    return is_gimple_min_invariant (operand);
  if (SSA_NAME_IS_DEFAULT_DEF (operand))
    return TREE_CODE (SSA_NAME_VAR (operand)) == PARM_DECL
           && may_be_passed_constant (SSA_NAME_VAR (operand), depth);
  gimple *definition = SSA_NAME_DEF_STMT (operand);
  if (depth == 0 || !is_gimple_assign (definition))
    return false;
  if (gimple_assign_load_p (definition))
    return may_fold_away (definition);
  for (unsigned i = 1; i < gimple_num_ops (definition); i++)
    if (!is_computed_from_constants (gimple_op (definition, i), depth - 1))
      return false;
  return true;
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

/* Whether FN opens user memory to a kernel, with x86's `stac'.  objtool allows
   no call until it is closed again.  */
bool
opens_user_memory (function *fn)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (auto *assembly = dyn_cast<gasm *> (gsi_stmt (at)))
        for (const char *spelling : { "stac", "0x0f,0x01,0xcb" })
          if (strstr (gimple_asm_string (assembly), spelling))
            return true;
  return false;
}

const char *
early_obstacle (function *fn)
{
  if (DECL_DISREGARD_INLINE_LIMITS (fn->decl) || DECL_EXTERNAL (fn->decl))
    return "it exists to be inlined";
  const char *const changes_type = "it changes the dynamic type of an object";
  if (polymorphic_ctor_dtor_p (fn->decl, true))
    return changes_type;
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

} // namespace

const char *
function_obstacle (function *fn, phase when)
{
  if (const char *reason = sharing::refusal_to_share (fn->decl))
    return reason;
  /* A new callee would change the order in which GCC writes the functions.  */
  if (when != phase::late && chosen_section (cgraph_node::get (fn->decl)))
    return "its place in its section is yet to be settled";
  if (!can_share_section (cgraph_node::get (fn->decl)))
    return "its section goes with it if the linker drops it";
  if (current_addressing ().is_kernel_code && opens_user_memory (fn))
    return "it accesses user memory";
  if (flag_tm)
    return "it may run in a transaction";
  if (fn->calls_setjmp || fn->has_nonlocal_label || fn->calls_eh_return
      || fn->has_forced_label_in_static)
    return "control can enter it abnormally";
  /* A new call between such a variable and its asm would overwrite it.  */
  unsigned i;
  tree variable;
  FOR_EACH_LOCAL_DECL (fn, i, variable)
    if (VAR_P (variable) && DECL_HARD_REGISTER (variable))
      return "it keeps a variable in a named register";
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    if (bb_has_abnormal_pred (block))
      return "control can enter it abnormally";
  return when == phase::late ? nullptr : early_obstacle (fn);
}

std::vector<HOST_WIDE_INT>
kinship_of (const cgraph_node *node)
{
  const std::string family = sharing::section_family (node);
  tree exempt = lookup_attribute ("no_sanitize", DECL_ATTRIBUTES (node->decl));
  return { intptr_t (opts_for_fn (node->decl)),
           intptr_t (target_opts_for_fn (node->decl)),
           intptr_t (get_identifier (family.c_str ())),
           exempt ? HOST_WIDE_INT (flag_sanitize)
                        & int_cst_value (TREE_VALUE (exempt))
                  : 0 };
}

bool
may_fold_away (gimple *stmt)
{
  constexpr unsigned depth = 6;
  if (auto *cond = dyn_cast<gcond *> (stmt))
    return is_computed_from_constants (gimple_cond_lhs (cond), depth)
           && is_computed_from_constants (gimple_cond_rhs (cond), depth);
  if (auto *multiway = dyn_cast<gswitch *> (stmt))
    return is_computed_from_constants (gimple_switch_index (multiway), depth);
  if (gimple_assign_load_p (stmt))
    {
      tree object = get_base_address (gimple_assign_rhs1 (stmt));
      /* Inlining may turn a local variable into a name with a known value.  */
      if (auto_var_p (object) && ZERO_SSA_OPERANDS (stmt, SSA_OP_USE))
        return !gimple_has_volatile_ops (stmt);
      return VAR_P (object) && TREE_READONLY (object) && DECL_INITIAL (object);
    }
  tree callee = is_gimple_call (stmt) ? gimple_call_fndecl (stmt) : NULL_TREE;
  return callee && DECL_DECLARED_INLINE_P (callee)
         && !DECL_UNINLINABLE (callee);
}

bool
may_outline_call (gcall *call)
{
  if (gimple_call_internal_p (call))
    return may_outline_internal_call (call);
  if (gimple_call_chain (call) || gimple_call_va_arg_pack_p (call)
      || gimple_call_must_tail_p (call) || gimple_call_by_descriptor_p (call)
      || gimple_call_nocf_check_p (call)
      || (gimple_call_flags (call) & (ECF_RETURNS_TWICE | ECF_MAY_BE_ALLOCA)))
    return false;
  /* Its callee comes back by an indirect jump, to a landing pad that only the
     call itself gets.  A body might jump to it instead.  */
  if (lookup_attribute ("indirect_return",
                        TYPE_ATTRIBUTES (gimple_call_fntype (call))))
    return false;
  tree callee = gimple_call_fndecl (call);
  if (!callee)
    return !gimple_call_noreturn_p (call);
  if (!types_compatible_p (gimple_call_fntype (call), TREE_TYPE (callee))
      || has_attribute (callee, { "error", "warning" })
      || (fndecl_built_in_p (callee) && !may_outline_builtin (callee)))
    return false;
  /* What is inline here may be a call in a body, which knows less, and code in
     RAM must not gain calls into flash.  */
  if (fndecl_built_in_p (callee)
      && chosen_section (cgraph_node::get (cfun->decl)))
    return false;
  /* GCC's own calls, such as that of _Unwind_Resume, have other names.  */
  const std::string_view name = policy_name (callee);
  const std::string_view symbol
      = DECL_EXTERNAL (callee)
                && (fndecl_built_in_p (callee)
                    || DECL_ASSEMBLER_NAME_SET_P (callee))
            ? targetm.strip_name_encoding (
                IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (callee)))
            : name;
  return std::none_of (never_outlined_calls.begin (),
                       never_outlined_calls.end (),
                       [&] (std::string_view barred) {
                         return barred == name || barred == symbol;
                       });
}

bool
needs_constant_argument (gcall *call, unsigned index)
{
  if (gimple_call_internal_p (call))
    return true;
  tree callee = gimple_call_fndecl (call);
  if (!callee)
    return false;
  if (is_intrinsic (callee))
    return !POINTER_TYPE_P (TREE_TYPE (gimple_call_arg (call, index)));
  const std::string_view name = policy_name (callee);
  for (const constant_arguments &rule : calls_with_constant_arguments)
    if (rule.name == name
        && std::count (rule.positions.begin (), rule.positions.end (),
                       index + 1))
      return true;
  return false;
}

bool
may_expand_inline (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (!callee || !fndecl_built_in_p (callee, BUILT_IN_NORMAL))
    return false;
  /* The last such argument is the size.  */
  for (const constant_arguments &rule : calls_with_constant_arguments)
    if (rule.name == policy_name (callee))
      return rule.positions.back () <= gimple_call_num_args (call)
             && CONSTANT_CLASS_P (
                 gimple_call_arg (call, rule.positions.back () - 1));
  return false;
}

bool
picks_library_call_by_range (gassign *stmt)
{
  return divides_by_library (stmt)
         && !TYPE_UNSIGNED (TREE_TYPE (gimple_assign_lhs (stmt)))
         && get_range_pos_neg (gimple_assign_rhs1 (stmt)) == 1
         && get_range_pos_neg (gimple_assign_rhs2 (stmt)) == 1;
}

bool
may_yet_become_cheaper (gimple *stmt)
{
  if (auto *call = dyn_cast<gcall *> (stmt))
    {
      tree callee = gimple_call_fndecl (call);
      return callee
             && (recursive_call_p (cfun->decl, callee)
                 || (fndecl_built_in_p (callee)
                     && has_constant_arguments (policy_name (callee))));
    }
  auto *assign = dyn_cast<gassign *> (stmt);
  return assign
         && (divides_by_library (assign)
             || !is_gimple_reg_type (TREE_TYPE (gimple_assign_lhs (assign))));
}

bool
may_call_indirectly (tree callee)
{
  const cgraph_node *node = cgraph_node::get (callee);
  /* Only a direct call adds a body's frame to its caller's stack usage.  */
  if (is_body (callee))
    return false;
  /* Another partition may have given a local function a private convention.  */
  return !fndecl_built_in_p (callee) && !TREE_THIS_VOLATILE (callee)
         && !(node && node->local && node->in_other_partition)
         && !(node && node->local && node->used_from_other_partition)
         && !has_constant_arguments (policy_name (callee))
         && may_take_callee_address (callee);
}

bool
sets_convention (tree type, tree attributes)
{
  const attribute_spec *spec
      = lookup_attribute_spec (get_attribute_name (attributes));
  if (spec
      && (spec->affects_type_identity
          || (spec->function_type_required && !is_promise (spec->name))))
    return true;
  tree alone = tree_cons (TREE_PURPOSE (attributes), TREE_VALUE (attributes),
                          NULL_TREE);
  return targetm.comp_type_attributes (
             build_type_attribute_variant (type, alone),
             build_type_attribute_variant (type, NULL_TREE))
         != 1;
}

bool
is_passable (tree type)
{
  if (type == float_type_node || type == double_type_node)
    return current_target_costs ().can_pass_reals;
  return type == ptr_type_node
         || (INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) <= 64
             && (TYPE_PRECISION (type) == 1
                 || type_has_mode_precision_p (type)));
}

bool
is_hot (basic_block block)
{
  if (optimize_size > 1)
    return false;
  const profile_count count = block->count.ipa ();
  if (profile_info && count.initialized_p ())
    return maybe_hot_count_p (cfun, count);
  return has_attribute (cfun->decl, { "hot" });
}

} // namespace peepx::outline
