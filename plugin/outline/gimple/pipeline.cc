#include "outline/gimple/pipeline.h"

#include <asan.h>

#include "support/new-function.h"
#include "support/pass.h"

namespace peepx::outline
{
namespace
{

/* It is found by type, because its name differs between versions of GCC.  */
opt_pass *
last_gimple_pass ()
{
  opt_pass *pass = g->get_passes ()->all_passes;
  while (pass->next->type != RTL_PASS)
    pass = pass->next;
  return pass;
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

pipeline::pipeline ()
{
  register_callback (
      plugin_name, PLUGIN_ALL_PASSES_START,
      [] (void *, void *self) {
        static_cast<pipeline *> (self)->skip_finished_passes ();
      },
      this);
  register_callback (
      plugin_name, PLUGIN_ALL_PASSES_END,
      [] (void *, void *self) {
        static_cast<pipeline *> (self)->restore_passes ();
      },
      this);
}

/* GCC is about to run all_passes on the current function.  If that is through
   the optimizers already, makes the list begin at expansion.  */
void
pipeline::skip_finished_passes ()
{
  const auto done = m_optimized.extract (DECL_UID (current_function_decl));
  if (!done)
    return;
  delete std::exchange (asan_handled_variables, done.mapped ());
  /* They served to order the functions; GCC has none at this point.  */
  cgraph_node *node = cgraph_node::get (current_function_decl);
  node->remove_callees ();
  node->remove_all_references ();
  opt_pass *expansion = last_gimple_pass ()->next;
  m_skipped_passes = std::exchange (g->get_passes ()->all_passes, expansion);
}

void
pipeline::restore_passes ()
{
  if (m_skipped_passes)
    g->get_passes ()->all_passes = std::exchange (m_skipped_passes, nullptr);
}

/* This follows cgraph_node::expand, up to the point where that runs all passes.
   The list of passes is cut short before expansion for the time being.  */
void
pipeline::optimize_ahead (cgraph_node *node)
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
pipeline::mark_optimized (tree fndecl)
{
  m_optimized[DECL_UID (fndecl)]
      = std::exchange (asan_handled_variables, nullptr);
}

bool
pipeline::is_optimized (tree fndecl) const
{
  return m_optimized.count (DECL_UID (fndecl));
}

} // namespace peepx::outline
