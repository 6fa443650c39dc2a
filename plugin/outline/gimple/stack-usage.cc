#include "support/gcc.h"

#include "outline/gimple/costs.h"
#include "outline/gimple/linkage.h"
#include "outline/gimple/stack-usage.h"
#include "support/pass.h"

namespace peepx::outline
{
namespace
{

/* What each body that has been compiled reported, by DECL_UID.  */
std::unordered_map<unsigned, HOST_WIDE_INT> reported_bytes;

std::optional<HOST_WIDE_INT> usage_of (tree body);

/* A bound for a body that is yet to be compiled, as in a recursion: it saves
   every register, spills every value and copies every argument.  */
std::optional<HOST_WIDE_INT>
bound_from_gimple (function *fn)
{
  const HOST_WIDE_INT alignment = PREFERRED_STACK_BOUNDARY / BITS_PER_UNIT;
  auto slot = [&] (tree type) {
    return ROUND_UP (std::max<HOST_WIDE_INT> (int_size_in_bytes (type), 1),
                     UNITS_PER_WORD);
  };
  HOST_WIDE_INT own
      = 2 * alignment
        + 2 * UNITS_PER_WORD * current_target_costs ().saved_registers;
  unsigned i;
  tree each;
  FOR_EACH_SSA_NAME (i, each, fn)
    own += virtual_operand_p (each) ? 0 : slot (TREE_TYPE (each));
  FOR_EACH_LOCAL_DECL (fn, i, each)
    own += slot (TREE_TYPE (each));

  HOST_WIDE_INT deepest_call = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (auto *call = dyn_cast<gcall *> (gsi_stmt (at)))
        {
          tree callee = gimple_call_fndecl (call);
          std::optional<HOST_WIDE_INT> bytes
              = callee && is_body (callee) ? usage_of (callee) : 0;
          if (!bytes)
            return {};
          if (!gimple_call_internal_p (call))
            *bytes += slot (gimple_call_return_type (call));
          for (i = 0; i < gimple_call_num_args (call); i++)
            *bytes += slot (TREE_TYPE (gimple_call_arg (call, i)));
          deepest_call = std::max (deepest_call, *bytes);
        }
  return own + deepest_call;
}

std::optional<HOST_WIDE_INT>
usage_of (tree body)
{
  if (auto known = reported_bytes.find (DECL_UID (body));
      known != reported_bytes.end ())
    return known->second;
  function *fn = DECL_STRUCT_FUNCTION (body);
  /* Inlining into an early body can make it call itself.  */
  static std::unordered_set<function *> in_progress;
  if (!fn || !fn->cfg || !(fn->curr_properties & PROP_ssa)
      || !in_progress.insert (fn).second)
    return {};
  const std::optional<HOST_WIDE_INT> bound = bound_from_gimple (fn);
  in_progress.erase (fn);
  return bound;
}

void
add_usage_of_bodies ()
{
  HOST_WIDE_INT deepest = 0;
  for (tree body : called_bodies ())
    if (std::optional<HOST_WIDE_INT> bytes = usage_of (body))
      deepest = std::max (deepest, *bytes);
    else
      current_function_has_unbounded_dynamic_stack_size = 1;
  current_function_pushed_stack_size += deepest;
}

/* GCC lays out the frame and writes its report in one pass.  */
void
before_pass (void *event, void *)
{
  if (!cfun || !cfun->su)
    return;
  const std::string_view name = static_cast<opt_pass *> (event)->name;
  if (name == "pro_and_epilogue")
    add_usage_of_bodies ();
  else if (name == "shorten" && is_body (cfun->decl))
    reported_bytes[DECL_UID (cfun->decl)]
        = current_function_static_stack_size
          + estimated_poly_value (current_function_pushed_stack_size);
}

} // namespace

std::vector<tree>
called_bodies ()
{
  std::vector<tree> bodies;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    {
      rtx call = CALL_P (insn) ? get_call_rtx_from (insn) : NULL_RTX;
      tree callee = call ? MEM_EXPR (XEXP (call, 0)) : NULL_TREE;
      if (callee && TREE_CODE (callee) == FUNCTION_DECL && is_body (callee))
        bodies.push_back (callee);
    }
  return bodies;
}

void
register_stack_usage_callback ()
{
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
}

} // namespace peepx::outline
