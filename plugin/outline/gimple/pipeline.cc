#include "outline/gimple/pipeline.h"

#include <asan.h>

#include "support/new-function.h"
#include "support/pass.h"

namespace peepx::outline
{
namespace
{

/* By DECL_UID, each with the variables whose scope the address sanitizer
   checks: it leaves those for the expander in a global set.  */
std::unordered_map<unsigned, hash_set<tree> *> optimized_functions;

/* GCC's own first pass, while all_passes points further on.  */
opt_pass *skipped_passes;

opt_pass *
last_gimple_pass ()
{
  opt_pass *pass = g->get_passes ()->all_passes;
  while (pass->next->type != RTL_PASS)
    pass = pass->next;
  return pass;
}

void
skip_finished_passes (void *, void *)
{
  const auto done
      = optimized_functions.extract (DECL_UID (current_function_decl));
  if (!done)
    return;
  delete std::exchange (asan_handled_variables, done.mapped ());
  /* They served to order the functions; GCC has none at this point.  */
  cgraph_node *node = cgraph_node::get (current_function_decl);
  node->remove_callees ();
  node->remove_all_references ();
  opt_pass *expansion = last_gimple_pass ()->next;
  skipped_passes = std::exchange (g->get_passes ()->all_passes, expansion);
}

void
restore_passes (void *, void *)
{
  if (skipped_passes)
    g->get_passes ()->all_passes = std::exchange (skipped_passes, nullptr);
}

/* The optimizers try out RTL for its costs, so they need its state set up.  GCC
   sets it up again later, and gives its warning then.  */
class scratch_rtl_state
{
public:
  scratch_rtl_state ()
  {
    const auto warns = std::exchange (warn_aggregate_return, 0);
    init_function_start (current_function_decl);
    warn_aggregate_return = warns;
    bitmap_obstack_initialize (&reg_obstack);
  }
  scratch_rtl_state (const scratch_rtl_state &) = delete;

  ~scratch_rtl_state ()
  {
    bitmap_obstack_release (&reg_obstack);
    free (crtl->emit.regno_pointer_align);
    memset (static_cast<void *> (crtl), 0, sizeof *crtl);
    regno_reg_rtx = nullptr;
    /* With this option it is made only once, along with the function.  */
    if (!flag_callgraph_info)
      cfun->su = nullptr;
  }
};

} // namespace

void
optimize_ahead (cgraph_node *node)
{
  const auto state = std::exchange (symtab->state, EXPANSION);
  const location_t place
      = std::exchange (input_location, DECL_SOURCE_LOCATION (node->decl));
  opt_pass *const running = current_pass;
  node->get_untransformed_body ();
  {
    const function_scope scope (node->decl);
    const scratch_rtl_state rtl;
    gimple_register_cfg_hooks ();
    update_ssa (TODO_update_ssa_only_virtuals);
    if (node->ipa_transforms_to_apply.exists ())
      execute_all_ipa_transforms (false);

    opt_pass *last = last_gimple_pass ();
    opt_pass *expansion = std::exchange (last->next, nullptr);
    execute_pass_list (cfun, g->get_passes ()->all_passes);
    last->next = expansion;
    cgraph_edge::rebuild_edges ();
  }
  mark_optimized (node->decl);
  current_pass = running;
  input_location = place;
  symtab->state = state;
}

void
mark_optimized (tree fndecl)
{
  optimized_functions[DECL_UID (fndecl)]
      = std::exchange (asan_handled_variables, nullptr);
}

bool
is_optimized (tree fndecl)
{
  return optimized_functions.count (DECL_UID (fndecl));
}

void
register_pipeline_callbacks ()
{
  register_callback (plugin_name, PLUGIN_ALL_PASSES_START, skip_finished_passes,
                     nullptr);
  register_callback (plugin_name, PLUGIN_ALL_PASSES_END, restore_passes,
                     nullptr);
}

} // namespace peepx::outline
