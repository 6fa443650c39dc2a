#include "support/gcc.h"

#include "outline/gimple/legality/calls.h"
#include "outline/gimple/legality/statements.h"
#include "outline/gimple/targets/addressing.h"
#include "outline/gimple/targets/costs.h"
#include "outline/sharing/names.h"
#include "outline/sharing/policy.h"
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

/* A built-in with a library function behind it may move.  One that exists only
   in the compiler may look at the frame, so only the harmless ones are
   listed.  */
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

/* Only those that merely compute a value.  The others mark a place for a later
   pass.  */
bool
may_outline_internal_call (gcall *call)
{
  const internal_fn function = gimple_call_internal_fn (call);
  return (direct_internal_fn_p (function) && !gimple_vuse (call))
         || function == IFN_ADD_OVERFLOW || function == IFN_SUB_OVERFLOW
         || function == IFN_MUL_OVERFLOW || function == IFN_DIVMOD;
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

} // namespace

/* A call stays if it needs something of its function's frame: a static chain,
   the variable arguments, the right to return twice.  So does one whose place
   is reported, or whose type is not that of its callee, since a body calls by
   the callee's own.  */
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
has_constant_arguments (tree callee)
{
  const std::string_view name = policy_name (callee);
  return std::any_of (
      calls_with_constant_arguments.begin (),
      calls_with_constant_arguments.end (),
      [&] (const constant_arguments &rule) { return rule.name == name; });
}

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

/* A built-in may have no address, and a call through a pointer would lose that
   its callee does not return.  */
bool
may_call_indirectly (tree callee)
{
  const cgraph_node *node = cgraph_node::get (callee);
  /* Only a direct call adds a body's frame to its caller's stack usage.  */
  if (sharing::is_gimple_body (callee))
    return false;
  /* Another partition may have given a local function a private convention.  */
  return !fndecl_built_in_p (callee) && !TREE_THIS_VOLATILE (callee)
         && !(node && node->local && node->in_other_partition)
         && !(node && node->local && node->used_from_other_partition)
         && !has_constant_arguments (callee)
         && may_take_callee_address (callee);
}

/* Unknown attributes are taken to matter.  One that is wrongly kept only stops
   two calls from matching; one that is wrongly dropped passes arguments in the
   wrong place.  */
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

/* Vectors, long doubles and aggregates are left out: how they are passed varies
   with options, and GCC would warn of the ABI.  */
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

} // namespace peepx::outline
