#include "support/gcc.h"

#include <profile.h>

#include "outline/gimple/legality/functions.h"
#include "outline/gimple/legality/statements.h"
#include "outline/gimple/targets/addressing.h"
#include "outline/sharing/eligibility.h"
#include "outline/sharing/sections.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

/* Whether FN opens user memory to a kernel, with x86's `stac'.  objtool allows
   no call until it is closed again.  */
bool
opens_user_memory (function *fn)
{
  bool found = false;
  for_each_statement (fn, [&] (gimple *stmt) {
    if (auto *assembly = dyn_cast<gasm *> (stmt))
      for (const char *spelling : { "stac", "0x0f,0x01,0xcb" })
        found |= strstr (gimple_asm_string (assembly), spelling) != nullptr;
  });
  return found;
}

} // namespace

const char *
function_refusal (function *fn, phase when)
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
  /* The listing has no place for an edge that may be taken from within any
     call.  */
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
  return nullptr;
}

std::vector<HOST_WIDE_INT>
sharing_class (cgraph_node *node)
{
  const std::string place = sharing::placement_class (node);
  tree exempt = lookup_attribute ("no_sanitize", DECL_ATTRIBUTES (node->decl));
  return { intptr_t (opts_for_fn (node->decl)),
           intptr_t (target_opts_for_fn (node->decl)),
           intptr_t (get_identifier (place.c_str ())),
           exempt ? HOST_WIDE_INT (flag_sanitize)
                        & int_cst_value (TREE_VALUE (exempt))
                  : 0 };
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

bool
would_gain_canary ()
{
  if (flag_stack_protect != SPCT_FLAG_STRONG)
    return false;
  unsigned i;
  tree variable;
  FOR_EACH_LOCAL_DECL (cfun, i, variable)
    if (VAR_P (variable) && !is_global_var (variable)
        && (TREE_ADDRESSABLE (variable)
            || TREE_CODE (TREE_TYPE (variable)) == ARRAY_TYPE))
      return !cfun->after_inlining;
  return true;
}

} // namespace peepx::outline
